export { createLoop } from './create-loop';
export { interpolate, type InterpolateOptions } from './interpolate';
export { onFrame, type OnFrameOptions } from './on-frame';
export { onTick, type OnTickOptions } from './on-tick';
export type { FramePhase, Slot, TickPhase } from './slot';
export { requireTimeSource } from './time-node';
export type { Loop, LoopOptions, Timeline, TimeSource } from './types';
export { withEvents } from './with-events';
