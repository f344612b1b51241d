import {
  fail,
  requireFunction,
  requireKnownOptions,
  requireObject,
  requireWhole,
} from '../../internal/validate';
import type { Columns, ColumnType, Schema } from '../../columns/table';

/** A table as a row job sees it, on any thread. */
export interface Rows<S extends Schema = Schema> {
  readonly count: number;
  readonly columns: Columns<S>;
  /**
   * The columns to write: the back buffers of the `buffered` columns, and the others as they are.
   */
  readonly next: Columns<S>;
}

/** Works on the rows from `from` up to, but not including, `to`. */
export type RowWork<S extends Schema, Args> = (
  rows: Rows<S>,
  from: number,
  to: number,
  args: Args,
) => void;

export interface RowJobOptions<S extends Schema = Schema, Args = unknown> {
  /** The columns that the job writes in `next`. `columns` keeps the old values until completion. */
  buffered?: readonly (keyof S & string)[];
  /** The rows that a thread claims at a time. 64 by default. */
  batch?: number;
  /** The columns that a table must have, with their types. `schedule` refuses any other table. */
  needs?: { readonly [Name in keyof S]?: ColumnType };
  /**
   * Checks the arguments, and throws to refuse them. Runs once in `schedule`, before any row
   * changes.
   */
  check?: (args: Args) => void;
}

/** The body of a parallel-for, for `pool.schedule`. */
export interface RowJob<S extends Schema = Schema, Args = unknown> extends Readonly<
  Required<RowJobOptions<S, Args>>
> {
  readonly kind: 'rows';
  readonly work: RowWork<S, Args>;
}

/**
 * Makes a job that threads share, a batch of rows at a time. `work` may write only its batch's
 * rows. It may read any row of a column that is `buffered`, or that nothing writes.
 *
 *     export const fall = rowJob<{ y: 'f32' }, number>(({ columns: { y } }, from, to, drop) => {
 *       for (let row = from; row < to; row++) y[row] -= drop;
 *     });
 */
export function rowJob<S extends Schema, Args = undefined>(
  work: RowWork<S, Args>,
  options: RowJobOptions<S, Args> = {},
): RowJob<S, Args> {
  requireFunction('rowJob', 'work', work);
  requireKnownOptions('rowJob', options, ['buffered', 'batch', 'needs', 'check']);
  const { buffered = [], batch = 64, needs = {}, check = () => {} } = options;
  if (!Array.isArray(buffered)) fail('rowJob', 'buffered', 'an array of column names', buffered);
  requireWhole('rowJob', 'batch', batch, 1);
  requireObject('rowJob', 'needs', needs);
  requireFunction('rowJob', 'check', check);
  return { kind: 'rows', work, buffered: [...new Set(buffered)], batch, needs, check };
}

export function isRowJob(value: unknown): value is RowJob {
  return (value as Partial<RowJob> | null | undefined)?.kind === 'rows';
}

/** The jobs of a module by name, each with its kind. */
export type JobKinds = ReadonlyMap<string, 'function' | 'row job'>;

/** Lists the jobs among a module's exports, which may include other things too. */
export function jobKinds(jobs: object): JobKinds {
  return new Map(
    Object.entries(jobs)
      .filter(([, job]) => typeof job === 'function' || isRowJob(job))
      .map(([name, job]) => [name, isRowJob(job) ? 'row job' : 'function']),
  );
}
