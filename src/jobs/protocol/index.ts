// The messages (messages.ts) and the shared memory between a pool and a worker.
//
// A function job is one request and one answer. A row job gets no answer: threads claim its rows
// from a `BatchCounter`, and the pool waits on that counter. `SharedWorkerState` carries what
// cannot wait for a busy worker to read its messages, such as a cancellation.
//
//     pool                              worker
//       |------ tickstream:probe -------->|   on the web: the names of the pool's jobs
//       |<----- tickstream:unserved ------|   if its script is the module of jobs itself
//       |<----- tickstream:ready ---------|   the jobs that it serves
//       |------ status ------------------>|   its SharedWorkerState, if memory can be shared
//       |                                 |
//       |------ run --------------------->|   pool.run
//       |------ cancel ------------------>|   if the subscriber leaves
//       |<----- tickstream:done ----------|   the result or the error
//       |                                 |
//       |------ table ------------------->|   pool.schedule, once for each table
//       |------ rows -------------------->|   both sides claim batches
//       |                                 |
//       |------ forget ------------------>|   a table was disposed or collected
//       |------ release-heaps ----------->|   a heap is out of use: collect garbage

export { BatchCounter } from './batch-counter';
export type { BatchRequest, FromWorker, Outcome, ToWorker } from './messages';
export { cloneParcel, packParcel, type Parcel } from './parcel';
export { runJob } from './run-job';
export { deserializeError, toText } from './serialized-error';
export { SharedWorkerState } from './shared-worker-state';
export { type BackBuffers, type KernelRows, type TableLocation, TableView } from './table-view';
export { maxSliceMs } from './time-slice';
