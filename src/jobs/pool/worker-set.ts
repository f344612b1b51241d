import { fail } from '../../internal/validate';
import { JobError, type JobKinds } from '../definition';
import { ENTRY_HINT, isWorker, spawnMarked, toText, type WorkerLike } from '../protocol';
import { JobQueue } from './job-queue';
import { type Employer, Thread } from './pool-worker';
import { detach, type Executor, type Task, unpostable } from './task';

export interface CrewSettings {
  readonly spawn: () => WorkerLike;
  readonly jobs: JobKinds;
  readonly maxQueue: number;
  readonly batchTimeout: number;
}

/** Two threads on one worker would each take the other's results. */
const hired = new WeakSet<WorkerLike>();

/** A pool's workers and the tasks that wait for them. It keeps their number up. */
export class Crew implements Employer, Executor {
  /** Replaced on each change, so that a loop over it keeps its own. */
  threads: readonly Thread[] = [];
  size = 0;
  readonly jobs: JobKinds;
  readonly #settings: CrewSettings;
  readonly #queue = new JobQueue<Task>();
  /** Dismissed, but in the middle of a batch. */
  readonly #leaving = new Set<Thread>();
  readonly #warned = new Set<string>();

  constructor(settings: CrewSettings) {
    this.#settings = settings;
    this.jobs = settings.jobs;
  }

  /** A worker too many goes once it has no task. Throws what `spawn` throws. */
  resize(size: number): void {
    this.size = size;
    for (const thread of [...this.threads].reverse()) {
      if (this.threads.length > size && !thread.task) this.#dismiss(thread);
    }
    this.#hire();
  }

  /** Runs or queues a task, until its subscriber closes. */
  submit(request: Task): void {
    const { name, subscriber } = request;
    const { maxQueue } = this.#settings;
    try {
      // Workers that could not start get another try.
      this.#hire();
    } catch (error) {
      if (!this.threads.length) throw error;
    }
    const free = this.threads.find((thread) => thread.isFree);
    if (!free && this.#queue.length >= maxQueue) {
      throw new JobError(
        'full',
        `pool.run: no room for "${name}", with ${maxQueue} jobs waiting. ` +
          "Limit the requests with mergeMap's concurrency, or raise maxQueue",
      );
    }

    let task = request;
    try {
      if (free) free.run(task);
      else this.#queue.add((task = detach(request)));
    } catch (error) {
      throw unpostable('pool.run', name, error);
    }
    subscriber.add(() => {
      this.#queue.remove(task);
      this.threads.find((thread) => thread.task === task)?.cancel();
    });
  }

  freed(thread: Thread): void {
    if (this.threads.length > this.size) return this.#dismiss(thread);
    for (let task; thread.isFree && (task = this.#queue.take());) {
      try {
        thread.run(task);
      } catch (error) {
        task.subscriber.error(unpostable('pool.run', task.name, error));
      }
    }
  }

  lost(thread: Thread, why: string, cause: unknown, isUnheard: boolean): void {
    this.#dismiss(thread);
    // One that failed without being given work would fail again, and again.
    if (!thread.used) return this.#goWithout(why, cause);
    try {
      this.#hire();
      if (isUnheard) this.#warnOnce('replaced', `${why} between jobs, and has been replaced`);
    } catch (error) {
      this.#goWithout(`could not be replaced (${toText(error)})`, error);
    }
  }

  slowToStart(): void {
    this.#warnOnce('slow', `has yet to call serveJobs. ${ENTRY_HINT}`);
  }

  /** Ends every worker at once, and completes the tasks that are left. */
  dispose(): void {
    const { threads } = this;
    const tasks = [...threads.map(({ task }) => task), ...this.#queue.takeAll()];
    this.threads = [];
    for (const thread of [...threads, ...this.#leaving]) this.#dismiss(thread, 0);
    for (const task of tasks) task?.subscriber.complete();
  }

  #hire(): void {
    while (this.threads.length < this.size) {
      const worker = spawnMarked(this.#settings.spawn, this.jobs);
      if (!isWorker(worker)) fail('createPool', 'what spawn returns', 'a new Worker', worker);
      if (hired.has(worker)) {
        throw new TypeError(
          'createPool: spawn returned a worker that it had returned before. Call new Worker inside it',
        );
      }
      hired.add(worker);
      this.threads = [...this.threads, new Thread(worker, this)];
    }
  }

  #dismiss(thread: Thread, patience = this.#settings.batchTimeout): void {
    this.threads = this.threads.filter((other) => other !== thread);
    this.#leaving.add(thread);
    thread.end(patience, () => this.#leaving.delete(thread));
  }

  /** With no worker left, nothing that waits would ever run. */
  #goWithout(why: string, cause: unknown): void {
    const stranded = this.threads.length ? [] : this.#queue.takeAll();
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
