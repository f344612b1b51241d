import type { JobKinds } from '../definition';
import type { Backs, TablePlace } from './rows';
import type { Thrown } from './thrown';

/** An invitation to help with a parallel-for. A worker that comes too late finds nothing to claim. */
export interface Ticket {
  readonly type: 'rows';
  /** Never 0. */
  readonly id: number;
  readonly name: string;
  readonly args: unknown;
  readonly table: number;
  readonly backs: Backs;
  /** The memory of its `Batches`, and of those that must succeed first. */
  readonly batches: ArrayBufferLike;
  readonly after: readonly ArrayBufferLike[];
  readonly batchTimeout: number;
}

export type ToWorker =
  | { readonly type: 'status'; readonly buffer: ArrayBufferLike }
  | { readonly type: 'run'; readonly id: number; readonly name: string; readonly args: unknown }
  | { readonly type: 'cancel' }
  | { readonly type: 'table'; readonly id: number; readonly place: TablePlace }
  | { readonly type: 'forget'; readonly id: number }
  | { readonly type: 'release-heaps' }
  | Ticket;

export type Outcome = { readonly value: unknown } | { readonly thrown: Thrown };

export type FromWorker =
  | { readonly type: 'tickstream:ready'; readonly jobs: JobKinds }
  | { readonly type: 'tickstream:done'; readonly outcome: Outcome; readonly busy: number };
