export { TickProgress, TickScheduler } from './tick-scheduler';
export { type HeapItem, TimerHeap } from './timer-heap';
