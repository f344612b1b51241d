import type { Schema } from '../../columns/table';
import type { RowJob } from './row-job';

/** A job's second argument. */
export interface JobContext {
  /** Whether its subscriber has left. Where memory is shared, a busy loop sees this change too. */
  readonly cancelled: boolean;
  /** The same news, for `fetch` and its kin. It arrives when the job awaits. */
  readonly signal: AbortSignal;
  /** Has these parts of the result, such as `ArrayBuffer`s, moved rather than copied. */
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
