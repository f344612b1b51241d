// Work on other threads. A module defines jobs (definition/), a pool runs them (pool/) on workers
// that serve them (worker/), and operators bring the results into ticks (operators/). protocol/
// holds what both sides share, thread/ the platforms' workers, and builtin/ some ready-made jobs.

export {
  actInOrder,
  agentJob,
  aheadColumns,
  applyForce,
  bodyColumns,
  type BodyPrediction,
  type BodyStep,
  type Cell,
  findPath,
  type Grid,
  moveBodies,
  type PathRequest,
  type PathResult,
  predictBodies,
  spinColumns,
  turnBodies,
} from './builtin';
export {
  type Job,
  type JobContext,
  JobError,
  type JobFault,
  type RowJob,
  rowJob,
  type RowJobOptions,
  type Rows,
  type RowWork,
} from './definition';
export { afterTicks, type AfterTicksOptions, threadWork, workerTask } from './operators';
export {
  createPool,
  type JobHandle,
  type Pool,
  type PoolOptions,
  type RunOptions,
  type ScheduleOptions,
  type ThreadWork,
} from './pool';
export type { WorkerLike } from './thread';
export { serveJobs } from './worker';
