import { type Job, JobError } from '../definition';
import { cloneParcel, deserializeError, runJob } from '../protocol';
import type { Executor } from './executor';
import { cloneTask, type Task, unpostableError } from './task';
import { Watchdog } from './watchdog';

/**
 * The executor of an inline pool. It starts no worker, and runs each task on the calling thread as
 * soon as the task is submitted. Arguments, results and errors are copied as for a worker.
 */
export class InlineExecutor implements Executor {
  readonly workers = [];
  /**
   * The number of workers that was asked for, so that a game that splits work by it plays the same.
   */
  size = 0;
  readonly #jobs: object;
  /** Tasks whose async jobs have not settled. */
  readonly #running = new Set<Task>();

  constructor(jobs: object) {
    this.#jobs = jobs;
  }

  resize(size: number): void {
    this.size = size;
  }

  submit(task: Task): void {
    const { name, timeout, subscriber } = task;
    let args: unknown;
    try {
      ({ args } = cloneTask(task));
    } catch (error) {
      throw unpostableError('pool.run', name, error);
    }

    const controller = new AbortController();
    const watchdog = new Watchdog();
    this.#running.add(task);
    subscriber.add(() => {
      watchdog.clear();
      if (this.#running.delete(task)) controller.abort();
    });

    runJob(Reflect.get(this.#jobs, name) as Job<unknown>, {
      name,
      args,
      signal: controller.signal,
      isCancelled: () => controller.signal.aborted,
      resolve: (result) => {
        const { value } = cloneParcel(result);
        this.#running.delete(task);
        subscriber.next(value);
        subscriber.complete();
      },
      reject: (thrown) => {
        this.#running.delete(task);
        subscriber.error(deserializeError(thrown));
      },
    });

    if (subscriber.closed) return;
    watchdog.set(timeout, () => {
      const text = `pool.run: "${name}" gave no answer within ${timeout} ms`;
      subscriber.error(new JobError('timeout', text));
    });
  }

  dispose(): void {
    for (const { subscriber } of this.#running) subscriber.complete();
  }
}
