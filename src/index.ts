export * from './events';
export * from './input';
export {
  type Cooldown,
  createCooldown,
  createLoop,
  damp,
  type DampOptions,
  type FramePhase,
  interpolate,
  type InterpolateOptions,
  type Loop,
  type LoopOptions,
  onFrame,
  type OnFrameOptions,
  onTick,
  type OnTickOptions,
  type Slot,
  type TickPhase,
  type Timeline,
  timerAt,
  type TimeSource,
  tween,
  type TweenOptions,
  withEvents,
} from './loop';
export * from './time';
