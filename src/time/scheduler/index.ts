export { TickProgress, TickScheduler } from './tick-scheduler';
export { Heap, type HeapItem } from './timer-heap';
