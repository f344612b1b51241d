import type { PoolWorker } from './pool-worker';
import type { Task } from './task';

/** Runs a pool's tasks: on a set of workers, or on the calling thread in an inline pool. */
export interface Executor {
  readonly size: number;
  readonly workers: readonly PoolWorker[];
  resize(size: number): void;
  /** Runs a task, until its subscriber closes. */
  submit(task: Task): void;
  /** Completes the tasks that are left. */
  dispose(): void;
}
