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
import { requireTable, type Table, type ColumnTable } from '../../columns/table';
import { isRowJob, jobKinds, type RowJob } from '../definition';
import { coreCount, refuseOwnWorker } from '../protocol';
import { type JobHandle, readHandles } from './handle';
import { InlineCrew } from './inline-workers';
import { ParallelFor } from './parallel-for';
import type { Pool, PoolOptions, RunOptions, ScheduleOptions } from './pool-types';
import { requireSameOnWorkers } from './row-args';
import type { Executor } from './task';
import { Crew } from './worker-set';

const MAX_SIZE = 256;
const POOL_OPTIONS = ['spawn', 'inline', 'size', 'maxQueue', 'timeout', 'batchTimeout'] as const;
const RUN_OPTIONS = ['priority', 'transfer', 'timeout'] as const;
const SCHEDULE_OPTIONS = ['after', 'batch', 'inline'] as const;

type PoolSettings = Required<Pick<PoolOptions, 'inline' | 'timeout' | 'batchTimeout'>>;

/** A pool as the library sees it. It checks each call, and passes it on. */
export class PoolNode {
  readonly crew: Executor;
  readonly parallelFor: ParallelFor;
  readonly #jobs: object;
  readonly #names: readonly string[];
  readonly #timeout: number;
  #requests = 0;
  #disposed = false;

  constructor(jobs: object, crew: Executor, options: PoolSettings) {
    this.#jobs = jobs;
    this.#names = [...jobKinds(jobs).keys()];
    this.#timeout = options.timeout;
    this.crew = crew;
    this.parallelFor = new ParallelFor(crew, options);
  }

  get size(): number {
    return this.crew.size;
  }

  run(name: string, args?: unknown, options?: RunOptions): Observable<unknown> {
    const call = 'pool.run';
    this.#find(call, name, (job) => typeof job === 'function');
    if (options !== undefined) requireKnownOptions(call, options, RUN_OPTIONS);
    const { priority = 0, transfer = [], timeout = this.#timeout } = options ?? {};
    requireFinite(call, 'priority', priority);
    if (!Array.isArray(transfer)) fail(call, 'transfer', 'an array', transfer);
    requireTimeout(call, timeout);

    let isSpent = false;
    return new Observable((subscriber) => {
      this.#requireLive(call);
      if (isSpent) {
        throw new Error(
          `${call}: "${name}" has given its transfer away. Make new arguments in defer`,
        );
      }
      const id = ++this.#requests;
      const { value, transfer: moved } = this.parallelFor.pack(args, transfer);
      // An inline pool answers inside `submit`, where `repeat` may subscribe again.
      isSpent = transfer.length > 0;
      try {
        this.crew.submit({ id, name, args: value, transfer: moved, priority, timeout, subscriber });
      } catch (error) {
        isSpent = false;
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
    this.crew.resize(size);
  }

  dispose(): void {
    this.#disposed = true;
    this.parallelFor.dispose();
    this.crew.dispose();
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
  const { size = Math.min(Math.max(coreCount() - 1, 1), MAX_SIZE) } = options;
  requireOneOf(call, 'inline', inline, [true, false]);
  if (!inline || spawn !== undefined) requireFunction(call, 'spawn', spawn);
  requireSize(call, size);
  requireWhole(call, 'maxQueue', maxQueue, 1);
  requireTimeout(call, timeout);
  requirePositive(call, 'batchTimeout', batchTimeout);

  if (!inline) refuseOwnWorker(jobKinds(jobs));

  const crew = inline
    ? new InlineCrew(jobs)
    : new Crew({ spawn: spawn!, jobs: jobKinds(jobs), maxQueue, batchTimeout });
  const pool = new PoolNode(jobs, crew, { inline, timeout, batchTimeout });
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
  if (size > MAX_SIZE) fail(call, 'size', `at most ${MAX_SIZE}`, size);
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
