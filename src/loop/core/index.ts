export { type Arrival, ClockReadings } from './clock-readings';
export { createLoop } from './create-loop';
export { afterCancellation } from './disposal';
export {
  afterDisposal,
  isLoop,
  isTimeline,
  loopOf,
  nodeOf,
  requireLoop,
  requireTimeSource,
} from './handles';
export { LoopRunner, runnerOf } from './loop';
export { TickGroup } from './tick-group';
export type { Loop, LoopOptions, Timeline, TimeSource } from './time-source';
export { TimelineNode } from './timeline';
