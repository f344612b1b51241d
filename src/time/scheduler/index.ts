// Timers. `TickScheduler` is the RxJS scheduler behind `timeline.scheduler`, and its `fire` is
// where a timer fires.
export { SavableScheduler, type SavedScheduler, type SavedTimer } from './savable-scheduler';
export { TickProgress, TickScheduler, type Work } from './tick-scheduler';
export { type HeapItem, TimerHeap } from './timer-heap';
