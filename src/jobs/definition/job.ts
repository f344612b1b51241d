import type { Schema } from '../../columns/table';
import type { RowJob } from './row-job';

/** A job's second argument. */
export interface JobContext {
  /**
   * Whether the job's subscriber has left. With shared memory, even a busy loop sees the change.
   */
  readonly cancelled: boolean;
  /**
   * Aborts on cancellation, for `fetch` and similar calls. The abort arrives when the job awaits.
   */
  readonly signal: AbortSignal;
  /** Marks parts of the result, such as `ArrayBuffer`s, to be moved rather than copied. */
  transfer(...parts: object[]): void;
}

/** A function that runs on a worker. Its arguments and result must survive `structuredClone`. */
export type Job<Args = never, Result = unknown> = (args: Args, context: JobContext) => Result;

/** The names of a module's jobs. */
export type JobName<Jobs> = {
  [Name in keyof Jobs & string]: Jobs[Name] extends Job ? Name : never;
}[keyof Jobs & string];

export type ArgsOf<J> = J extends Job<infer Args> ? Args : never;
export type ResultOf<J> = J extends Job<never, infer Result> ? Awaited<Result> : never;

/** The names of a module's row jobs. */
export type RowJobName<Jobs> = {
  [Name in keyof Jobs & string]: Jobs[Name] extends { readonly kind: 'rows' } ? Name : never;
}[keyof Jobs & string];

export type SchemaOf<J> = J extends RowJob<infer S extends Schema, infer _Args> ? S : never;
export type RowArgsOf<J> = J extends RowJob<infer _S extends Schema, infer Args> ? Args : never;
