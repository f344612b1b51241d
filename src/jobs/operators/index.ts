// Operators that tie a pool to a loop. `afterTicks` delivers a job's result in a fixed tick,
// `workerTask` runs row jobs as a slot, and `threadWork` measures the threads.

export { afterTicks, type AfterTicksOptions } from './after-ticks';
export { threadWork } from './thread-work';
export { workerTask } from './worker-task';
