export { Batches } from './batch-counter';
export { cloneParcel, packParcel, type Parcel } from './column-copies';
export type { FromWorker, Outcome, Ticket, ToWorker } from './messages';
export {
  coreCount,
  isWorker,
  parentPort,
  type Port,
  portOf,
  watchWorker,
  type WorkerLike,
} from './platform';
export { type Backs, type KernelRows, type TablePlace, TableView } from './rows';
export { runJob } from './run-job';
export { Status } from './shared-worker-state';
export { toText, unpackError } from './thrown';
export { sliceOf } from './time-slice';
export {
  allowOwnPool,
  ENTRY_HINT,
  findMismatch,
  refuseOwnWorker,
  spawnMarked,
} from './worker-entry';
