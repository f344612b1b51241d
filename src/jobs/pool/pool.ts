import { Observable } from 'rxjs';
import {
  fail,
  requireFinite,
  requireFunction,
  requireKnownOptions,
  requireObject,
  requireOneOf,
  requirePositive,
  requireWhole,
} from '../../internal/validate';
import { type Columns, type ColumnTable, requireTable, type Table } from '../../columns/table';
import {
  type ArgsOf,
  isRowJob,
  jobKinds,
  type JobName,
  type ResultOf,
  type RowArgsOf,
  type RowJob,
  type RowJobName,
  type SchemaOf,
} from '../definition';
import { coreCount, refuseOwnWorker, type WorkerLike } from '../thread';
import type { Executor } from './executor';
import { InlineExecutor } from './inline-executor';
import { type JobHandle, readHandles } from './job-handle';
import { ParallelFor } from './parallel-for';
import { requireSameOnWorkers } from './row-args';
import { WorkerSet } from './worker-set';

export interface PoolOptions {
  /**
   * Starts one worker, whose script calls `serveJobs`. Write `new Worker` in this function, where
   * bundlers look for it.
   */
  spawn?: () => WorkerLike;
  /**
   * For tests: starts no worker, and runs every job at once on the calling thread. Arguments and
   * results are copied as they are for workers. Only an inline pool may leave `spawn` out. False by
   * default.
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
  /**
   * A job with a higher priority starts first; 0 by default. Ties start in the order of request.
   */
  priority?: number;
  /** Parts of the arguments, such as `ArrayBuffer`s, to move rather than copy. */
  transfer?: readonly object[];
  /** Overrides the pool's `timeout` for this job. `Infinity` means no limit. */
  timeout?: number;
}

export interface ScheduleOptions {
  /** The jobs that must be done before this job starts. */
  after?: JobHandle | readonly JobHandle[];
  /** Overrides the job's `batch`: the number of rows that a thread claims at a time. */
  batch?: number;
  /** A table of up to this many rows runs on the calling thread alone. Four batches by default. */
  inline?: number;
}

/** Arguments may be left out for a job that takes none. */
type Rest<Args, Options> = undefined extends Args
  ? [args?: Args, options?: Options]
  : [args: Args, options?: Options];

/** Worker threads that run the jobs of one module. */
export interface Pool<Jobs extends object = object> {
  /** The number of workers. An inline pool gives the number that it would have. */
  readonly size: number;
  /**
   * Each subscription runs the job once on a worker, emits the result and completes. Unsubscribing
   * cancels the job.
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
  /** Changes the number of workers. A surplus worker finishes its job before it ends. */
  resize(size: number): void;
  /** Completes open handles, ends the workers, and completes the streams of unfinished jobs. */
  dispose(): void;
}

const MAX_WORKERS = 256;
const POOL_OPTIONS = ['spawn', 'inline', 'size', 'maxQueue', 'timeout', 'batchTimeout'] as const;
const RUN_OPTIONS = ['priority', 'transfer', 'timeout'] as const;
const SCHEDULE_OPTIONS = ['after', 'batch', 'inline'] as const;

type PoolSettings = Required<Pick<PoolOptions, 'inline' | 'timeout' | 'batchTimeout'>>;

/** The object behind a `Pool`. It checks each call's arguments, and passes the call on. */
export class JobPool {
  readonly executor: Executor;
  readonly parallelFor: ParallelFor;
  readonly #jobs: object;
  readonly #names: readonly string[];
  readonly #timeout: number;
  #requests = 0;
  #disposed = false;

  constructor(jobs: object, executor: Executor, options: PoolSettings) {
    this.#jobs = jobs;
    this.#names = [...jobKinds(jobs).keys()];
    this.#timeout = options.timeout;
    this.executor = executor;
    this.parallelFor = new ParallelFor(executor, options);
  }

  get size(): number {
    return this.executor.size;
  }

  run(name: string, args?: unknown, options?: RunOptions): Observable<unknown> {
    const call = 'pool.run';
    this.#find(call, name, (job) => typeof job === 'function');
    if (options !== undefined) requireKnownOptions(call, options, RUN_OPTIONS);
    const { priority = 0, transfer = [], timeout = this.#timeout } = options ?? {};
    requireFinite(call, 'priority', priority);
    if (!Array.isArray(transfer)) fail(call, 'transfer', 'an array', transfer);
    requireTimeout(call, timeout);

    let hasTransferred = false;
    return new Observable((subscriber) => {
      this.#requireLive(call);
      if (hasTransferred) {
        throw new Error(
          `${call}: "${name}" has given its transfer away. Make new arguments in defer`,
        );
      }
      const id = ++this.#requests;
      const { value, transfer: moved } = this.parallelFor.pack(args, transfer);
      // An inline pool answers inside `submit`, where `repeat` may subscribe again.
      hasTransferred = transfer.length > 0;
      try {
        this.executor.submit({
          id,
          name,
          args: value,
          transfer: moved,
          priority,
          timeout,
          subscriber,
        });
      } catch (error) {
        hasTransferred = false;
        throw error;
      }
    });
  }

  schedule(name: string, table: Table, args?: unknown, options?: ScheduleOptions): JobHandle {
    const call = 'pool.schedule';
    this.#requireLive(call);
    const job = this.#find(call, name, isRowJob) as RowJob;
    const node = requireTable(call, table);
    requireColumns(name, job, node);
    if (options !== undefined) requireKnownOptions(call, options, SCHEDULE_OPTIONS);
    const { batch = job.batch, inline = 4 * batch } = options ?? {};
    requireWhole(call, 'batch', batch, 1);
    if (inline !== Infinity) requireWhole(call, 'inline', inline, 0);
    const after = readHandles(call, 'after', options?.after);
    job.check(args);
    requireSameOnWorkers(call, name, args);
    return this.parallelFor.schedule({ name, job, table: node, args, batch, inline, after });
  }

  resize(size: number): void {
    this.#requireLive('pool.resize');
    requireSize('pool.resize', size);
    this.executor.resize(size);
  }

  dispose(): void {
    this.#disposed = true;
    this.parallelFor.dispose();
    this.executor.dispose();
  }

  #find(call: string, name: string, isRightKind: (job: unknown) => boolean): unknown {
    const get = (key: string): unknown => Reflect.get(this.#jobs, key);
    const names = this.#names;
    if (names.includes(name) && isRightKind(get(name))) return get(name);
    const choices = names.filter((other) => isRightKind(get(other))).join(', ') || 'none';
    return fail(call, 'name', `that of a job which it can start (${choices})`, name);
  }

  #requireLive(call: string): void {
    if (this.#disposed) throw new Error(`${call}: the pool has been disposed`);
  }
}

/**
 * Starts workers for the jobs that a module exports. `run` gives one job to one worker, and
 * `schedule` shares a table's rows among all of them and this thread.
 *
 *     import * as jobs from './jobs';
 *
 *     const pool = createPool(jobs, {
 *       spawn: () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
 *     });
 *
 * A test passes `{ inline: true }` instead, and the jobs run synchronously on its own thread.
 */
export function createPool<Jobs extends object>(jobs: Jobs, options: PoolOptions): Pool<Jobs> {
  const call = 'createPool';
  requireObject(call, 'jobs', jobs);
  requireKnownOptions(call, options, POOL_OPTIONS);
  const { spawn, inline = false, maxQueue = 1024, timeout = 30_000, batchTimeout = 1000 } = options;
  const { size = Math.min(Math.max(coreCount() - 1, 1), MAX_WORKERS) } = options;
  requireOneOf(call, 'inline', inline, [true, false]);
  if (!inline || spawn !== undefined) requireFunction(call, 'spawn', spawn);
  requireSize(call, size);
  requireWhole(call, 'maxQueue', maxQueue, 1);
  requireTimeout(call, timeout);
  requirePositive(call, 'batchTimeout', batchTimeout);

  if (!inline) refuseOwnWorker(jobKinds(jobs));

  const executor = inline
    ? new InlineExecutor(jobs)
    : new WorkerSet({ spawn: spawn!, jobs: jobKinds(jobs), maxQueue, batchTimeout });
  const pool = new JobPool(jobs, executor, { inline, timeout, batchTimeout });
  try {
    pool.resize(size);
  } catch (error) {
    pool.dispose();
    throw error;
  }
  return pool as Pool<Jobs>;
}

function requireSize(call: string, size: number): void {
  requireWhole(call, 'size', size, 1);
  if (size > MAX_WORKERS) fail(call, 'size', `at most ${MAX_WORKERS}`, size);
}

function requireTimeout(call: string, timeout: number): void {
  if (timeout !== Infinity) requirePositive(call, 'timeout', timeout);
}

function requireColumns(name: string, job: RowJob, { layout: { columns } }: ColumnTable): void {
  for (const column of [...Object.keys(job.needs), ...job.buffered]) {
    const wanted = job.needs[column];
    if (Object.hasOwn(columns, column) && (!wanted || columns[column]!.type === wanted)) continue;
    throw new TypeError(
      `pool.schedule: "${name}" needs a column "${column}"${wanted ? ` of type ${wanted}` : ''}. ` +
        `The table has ${Object.keys(columns).join(', ') || 'none'}`,
    );
  }
}
