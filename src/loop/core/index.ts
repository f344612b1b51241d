// The loop and its tree of timelines. Start at `#runFrame` in loop.ts, which runs one frame. A tick
// runs in tick-group.ts. handles.ts has the objects that users hold, and time-source.ts their
// interfaces. A field that a constructor sets is `declare`d, which keeps it from being defined twice.
export { type Arrival, ClockReadings, isDueAt, noteArrival } from './clock-readings';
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
  timelineOfScheduler,
  TimeSourceHandle,
} from './handles';
export { type FrameSource, LoopRunner, runnerOf } from './loop';
export { runningTimeline, type SuspendedTick, TickGroup } from './tick-group';
export type { Loop, LoopOptions, Timeline, TimeSource } from './time-source';
export { isHalted, TimelineNode } from './timeline';
