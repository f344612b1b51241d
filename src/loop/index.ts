// The loop and its timelines (core/), the order of their subscribers (schedule/), and the operators
// and timers that run on them. Start at core/loop.ts.

export { createLoop, type Loop, type LoopOptions, type Timeline, type TimeSource } from './core';
export {
  damp,
  type DampOptions,
  interpolate,
  type InterpolateOptions,
  onFrame,
  type OnFrameOptions,
  onTick,
  type OnTickOptions,
  withEvents,
} from './operators';
export type { FramePhase, Slot, TickPhase } from './schedule';
export { type Cooldown, createCooldown, timerAt, tween, type TweenOptions } from './timers';
export * from './scripts';
export {
  createRewind,
  createZones,
  type Point,
  type Rewind,
  type RewindOptions,
  type Thing,
  type TrackOptions,
  type Zone,
  type ZoneOptions,
  type Zones,
} from './local-time';
