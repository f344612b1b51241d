// The two kinds of job: a function that runs on one worker (job.ts), and a row job, whose rows all
// threads share (row-job.ts).

export type {
  ArgsOf,
  Job,
  JobContext,
  JobName,
  ResultOf,
  RowArgsOf,
  RowJobName,
  SchemaOf,
} from './job';
export { JobError, type JobFault } from './job-error';
export {
  isRowJob,
  type JobKinds,
  jobKinds,
  type RowJob,
  rowJob,
  type RowJobOptions,
  type Rows,
  type RowWork,
} from './row-job';
