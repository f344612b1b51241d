import { EMPTY, type Observable } from 'rxjs';
import { fail } from '../../internal/validate';
import { JobError, type JobKinds } from '../definition';
import { toText } from '../protocol';
import {
  checkEntry,
  type Entry,
  ENTRY_HINT,
  isWorker,
  spawnMarked,
  spawnWatched,
  type WorkerLike,
} from '../thread';
import type { Executor } from './executor';
import { JobQueue } from './job-queue';
import { PoolWorker, type WorkerEvents } from './pool-worker';
import { cloneTask, type Task, unpostableError } from './task';

export interface WorkerSetSettings {
  readonly spawn: () => WorkerLike;
  readonly jobs: JobKinds;
  readonly maxQueue: number;
  readonly batchTimeout: number;
}

/** Every worker that a pool has taken. Two users of one worker would take each other's results. */
const spawnedWorkers = new WeakSet<WorkerLike>();

/** A pool's workers and the tasks that wait for them. The set replaces workers that are lost. */
export class WorkerSet implements WorkerEvents, Executor {
  /** The array is replaced on each change, so that a loop over it is not disturbed. */
  workers: readonly PoolWorker[] = [];
  size = 0;
  readonly jobs: JobKinds;
  readonly #settings: WorkerSetSettings;
  readonly #queue = new JobQueue<Task>();
  /** Workers that have left the set, but are finishing a batch before they are terminated. */
  readonly #retiring = new Set<PoolWorker>();
  readonly #warned = new Set<string>();
  #latestCheck: { readonly url: string; readonly check: Observable<never> } | undefined;

  constructor(settings: WorkerSetSettings) {
    this.#settings = settings;
    this.jobs = settings.jobs;
  }

  /** A surplus worker is terminated once it has no task. Throws what `spawn` throws. */
  resize(size: number): void {
    this.size = size;
    for (const worker of [...this.workers].reverse()) {
      if (this.workers.length > size && !worker.task) this.#terminate(worker);
    }
    this.#spawnMissing();
  }

  /** Runs or queues a task, until its subscriber closes. */
  submit(request: Task): void {
    const { name, subscriber } = request;
    const { maxQueue } = this.#settings;
    try {
      // Workers that could not start get another try.
      this.#spawnMissing();
    } catch (error) {
      if (!this.workers.length) throw error;
    }
    const idle = this.workers.find((worker) => worker.isIdle);
    if (!idle && this.#queue.length >= maxQueue) {
      throw new JobError(
        'full',
        `pool.run: no room for "${name}", with ${maxQueue} jobs waiting. ` +
          "Limit the requests with mergeMap's concurrency, or raise maxQueue",
      );
    }

    let task = request;
    try {
      if (idle) idle.run(task);
      else this.#queue.add((task = cloneTask(request)));
    } catch (error) {
      throw unpostableError('pool.run', name, error);
    }
    subscriber.add(() => {
      this.#queue.remove(task);
      this.workers.find((worker) => worker.task === task)?.cancel();
    });
  }

  onIdle(worker: PoolWorker): void {
    if (this.workers.length > this.size) return this.#terminate(worker);
    for (let task; worker.isIdle && (task = this.#queue.take());) {
      try {
        worker.run(task);
      } catch (error) {
        task.subscriber.error(unpostableError('pool.run', task.name, error));
      }
    }
  }

  onLost(worker: PoolWorker, why: string, cause: unknown, wasIdle: boolean): void {
    this.#terminate(worker);
    // A worker that failed before it got any work is not replaced: its successors would fail too.
    if (!worker.hasHadWork) return this.#continueWithout(why, cause);
    try {
      this.#spawnMissing();
      if (wasIdle) this.#warnOnce('replaced', `${why} between jobs, and has been replaced`);
    } catch (error) {
      this.#continueWithout(`could not be replaced (${toText(error)})`, error);
    }
  }

  onSlowStart(): void {
    this.#warnOnce('slow', `has yet to call serveJobs. ${ENTRY_HINT}`);
  }

  /** Ends every worker at once, and completes the tasks that are left. */
  dispose(): void {
    const { workers } = this;
    const tasks = [...workers.map(({ task }) => task), ...this.#queue.takeAll()];
    this.workers = [];
    for (const worker of [...workers, ...this.#retiring]) this.#terminate(worker, 0);
    for (const task of tasks) task?.subscriber.complete();
  }

  #spawnMissing(): void {
    while (this.workers.length < this.size) {
      const { worker, entry } = spawnMarked(() => spawnWatched(this.#settings.spawn), this.jobs);
      if (!isWorker(worker)) fail('createPool', 'what spawn returns', 'a new Worker', worker);
      if (spawnedWorkers.has(worker)) {
        throw new TypeError(
          'createPool: spawn returned a worker that it had returned before. Call new Worker inside it',
        );
      }
      spawnedWorkers.add(worker);
      this.workers = [...this.workers, new PoolWorker(worker, this, this.#checkOf(entry))];
    }
  }

  /** Workers that start the same script share one check of it. */
  #checkOf(entry: Entry | undefined): Observable<never> {
    if (!entry) return EMPTY;
    if (this.#latestCheck?.url !== entry.url) {
      const check = checkEntry(entry, (spawn) => spawnMarked(spawn, this.jobs));
      this.#latestCheck = { url: entry.url, check };
    }
    return this.#latestCheck.check;
  }

  #terminate(worker: PoolWorker, graceMs = this.#settings.batchTimeout): void {
    this.workers = this.workers.filter((other) => other !== worker);
    this.#retiring.add(worker);
    worker.end(graceMs, () => this.#retiring.delete(worker));
  }

  /**
   * Goes on without a lost worker. If it was the last, the queued tasks fail, as none could run.
   */
  #continueWithout(why: string, cause: unknown): void {
    const stranded = this.workers.length ? [] : this.#queue.takeAll();
    for (const { name, subscriber } of stranded) {
      const text = `pool.run: no worker is left for "${name}". The last one ${why}`;
      subscriber.error(new JobError('died', text, { cause }));
    }
    if (this.#queue.length || stranded.length) return;
    this.#warnOnce('gone', `${why}. The pool goes on without it`);
  }

  #warnOnce(kind: 'replaced' | 'gone' | 'slow', what: string): void {
    if (this.#warned.has(kind)) return;
    this.#warned.add(kind);
    console.warn(`createPool: a worker ${what}`);
  }
}
