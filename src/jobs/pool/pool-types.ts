import type { Observable } from 'rxjs';
import type { Columns, Table } from '../../columns/table';
import type { ArgsOf, JobName, ResultOf, RowArgsOf, RowJobName, SchemaOf } from '../definition';
import type { WorkerLike } from '../protocol';
import type { JobHandle } from './handle';

export interface PoolOptions {
  /** Starts one worker, whose script calls `serveJobs`. Bundlers look for `new Worker` in here. */
  spawn?: () => WorkerLike;
  /**
   * For tests: starts no worker, and runs every job on the calling thread as soon as it is asked
   * for. Arguments and results are copied as they are for workers. Only then may `spawn` be left
   * out. False by default.
   */
  inline?: boolean;
  /** How many workers, up to 256. By default the cores minus one, and at least one. */
  size?: number;
  /** How many jobs may wait for a worker. 1,024 by default. */
  maxQueue?: number;
  /** How long a job may run before its worker counts as hung. 30,000 ms by default. */
  timeout?: number;
  /** How long `complete` waits for batches that workers have claimed. 1,000 ms by default. */
  batchTimeout?: number;
}

export interface RunOptions {
  /** Higher starts first; 0 by default. Equals start in the order of their requests. */
  priority?: number;
  /** Parts of the arguments, such as `ArrayBuffer`s, to move rather than copy. */
  transfer?: readonly object[];
  /** In place of the pool's. `Infinity` means none. */
  timeout?: number;
}

export interface ScheduleOptions {
  /** What must be done before it starts. */
  after?: JobHandle | readonly JobHandle[];
  /** In place of the job's own. */
  batch?: number;
  /** Up to this many rows run on the calling thread alone. Four batches by default. */
  inline?: number;
}

/** Arguments may be left out for a job that takes none. */
type Rest<Args, Options> = undefined extends Args
  ? [args?: Args, options?: Options]
  : [args: Args, options?: Options];

/** Worker threads that run the jobs of one module. */
export interface Pool<Jobs extends object = object> {
  /** How many workers it keeps. An inline pool gives the number that it would keep. */
  readonly size: number;
  /**
   * Each subscription runs the job once on a worker, emits its result and completes. Unsubscribing
   * cancels it.
   *
   * @example
   * pool.run('findPath', { grid, start, goal }).pipe(afterTicks(world, 3)).subscribe(follow);
   */
  run<Name extends JobName<Jobs>>(
    name: Name,
    ...rest: Rest<ArgsOf<Jobs[Name]>, RunOptions>
  ): Observable<ResultOf<Jobs[Name]>>;
  /**
   * Starts a parallel-for over a table's rows. Until `complete`, leave the arguments and the job's
   * columns alone; adding or removing a row throws. Workers get copies of the arguments, so
   * functions and a class's getters are refused.
   *
   * @example
   * const moving = pool.schedule('moveBodies', bodies, { deltaSeconds });
   * playSounds();
   * moving.complete();
   */
  schedule<Name extends RowJobName<Jobs>>(
    name: Name,
    table: Table & { readonly columns: Columns<SchemaOf<Jobs[Name]>> },
    ...rest: Rest<RowArgsOf<Jobs[Name]>, ScheduleOptions>
  ): JobHandle;
  /** Changes the number of workers. One that has to go finishes its job first. */
  resize(size: number): void;
  /** Completes open handles, ends the workers, and completes the streams of unfinished jobs. */
  dispose(): void;
}
