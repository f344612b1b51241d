// The calling thread's side of a pool. Start at pool.ts. `pool.run` goes to an `Executor`, usually
// the `WorkerSet`. `pool.schedule` goes to `ParallelFor`, which returns a `ScheduledJob`.
// pool-worker.ts decides that a worker has hung, with the timer in watchdog.ts.

export { type JobHandle, joinOnThrow, readHandles, ScheduledJob } from './job-handle';
export {
  createPool,
  JobPool,
  type Pool,
  type PoolOptions,
  type RunOptions,
  type ScheduleOptions,
} from './pool';
export type { ThreadWork } from './pool-worker';
