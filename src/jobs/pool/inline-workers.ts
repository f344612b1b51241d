import { type Job, JobError } from '../definition';
import { cloneParcel, runJob, unpackError } from '../protocol';
import { detach, type Executor, type Task, unpostable } from './task';
import { Alarm } from './watchdog';

/**
 * Stands in for a crew in an inline pool. It starts no worker, and runs each task on the calling
 * thread as soon as it is submitted. Arguments, results and errors are copied as for a worker.
 */
export class InlineCrew implements Executor {
  readonly threads = [];
  /** The number of workers that was asked for. A game that splits its work by it plays the same. */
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
      ({ args } = detach(task));
    } catch (error) {
      throw unpostable('pool.run', name, error);
    }

    const controller = new AbortController();
    const alarm = new Alarm();
    this.#running.add(task);
    subscriber.add(() => {
      alarm.clear();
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
        subscriber.error(unpackError(thrown));
      },
    });

    if (subscriber.closed) return;
    alarm.set(timeout, () => {
      const text = `pool.run: "${name}" gave no answer within ${timeout} ms`;
      subscriber.error(new JobError('timeout', text));
    });
  }

  dispose(): void {
    for (const { subscriber } of this.#running) subscriber.complete();
  }
}
