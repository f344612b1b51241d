// Timers. `TickScheduler` is the RxJS scheduler behind `timeline.scheduler`, and its `fire` is
// where a timer fires.
export {
  type SavedScheduler,
  type SavedTimer,
  TickProgress,
  TickScheduler,
} from './tick-scheduler';
export { type HeapItem, TimerHeap } from './timer-heap';
