export { afterTicks, type AfterTicksOptions } from './operators/after-ticks';
export { actInOrder, agentJob } from './builtin/agents';
export { applyForce } from './builtin/apply-force';
export { moveBodies, predictBodies, turnBodies } from './builtin/bodies';
export { aheadColumns, bodyColumns, spinColumns } from './builtin/body-columns';
export type { BodyPrediction, BodyStep } from './builtin/body-step';
export { findPath, type PathRequest, type PathResult } from './builtin/find-path';
export type { Cell, Grid } from './builtin/grid';
export type { JobHandle } from './pool/handle';
export type { Job, JobContext } from './definition/job';
export { JobError, type JobFault } from './definition/job-error';
export type { WorkerLike } from './protocol/platform';
export { createPool } from './pool/pool';
export type { Pool, PoolOptions, RunOptions, ScheduleOptions } from './pool/pool-types';
export {
  type RowJob,
  rowJob,
  type RowJobOptions,
  type Rows,
  type RowWork,
} from './definition/row-job';
export { serveJobs } from './worker/serve-jobs';
export { threadWork, type ThreadWork } from './operators/thread-work';
export { workerTask } from './operators/worker-task';
