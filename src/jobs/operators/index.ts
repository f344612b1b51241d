export { afterTicks, type AfterTicksOptions } from './after-ticks';
export { threadWork } from './thread-work';
export { workerTask } from './worker-task';
