export { HandleNode, type JobHandle, joinOnThrow, readHandles } from './handle';
export { createPool, PoolNode } from './pool';
export type { Pool, PoolOptions, RunOptions, ScheduleOptions } from './pool-types';
export type { ThreadWork } from './pool-worker';
