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
