import type { JobKinds } from '../definition';
import type { SerializedError } from './serialized-error';
import type { BackBuffers, TableLocation } from './table-view';

/** Asks a worker to help with a parallel-for. A worker that comes late finds nothing to claim. */
export interface BatchRequest {
  readonly type: 'rows';
  /** Never 0, which in `SharedWorkerState` means "no request". */
  readonly id: number;
  readonly name: string;
  readonly args: unknown;
  readonly table: number;
  readonly backBuffers: BackBuffers;
  /** The memory of the job's `BatchCounter`. */
  readonly batches: ArrayBufferLike;
  /** The memory of the counters of the jobs that must succeed first. */
  readonly after: readonly ArrayBufferLike[];
  readonly batchTimeout: number;
}

export type ToWorker =
  | { readonly type: 'status'; readonly buffer: ArrayBufferLike }
  | { readonly type: 'run'; readonly id: number; readonly name: string; readonly args: unknown }
  | { readonly type: 'cancel' }
  | { readonly type: 'table'; readonly id: number; readonly place: TableLocation }
  | { readonly type: 'forget'; readonly id: number }
  | { readonly type: 'release-heaps' }
  | BatchRequest;

export type Outcome = { readonly value: unknown } | { readonly thrown: SerializedError };

export type FromWorker =
  | { readonly type: 'tickstream:ready'; readonly jobs: JobKinds }
  | { readonly type: 'tickstream:done'; readonly outcome: Outcome; readonly busy: number };
