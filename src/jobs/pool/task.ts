import type { Subscriber } from 'rxjs';
import { cloneParcel, toText } from '../protocol';
import type { Queued } from './job-queue';
import type { Thread } from './pool-worker';

/** One subscription to `pool.run`. */
export interface Task extends Queued {
  readonly name: string;
  readonly args: unknown;
  readonly transfer: readonly object[];
  readonly timeout: number;
  readonly subscriber: Subscriber<unknown>;
}

/** What runs a pool's tasks: a crew of workers, or the calling thread in an inline pool. */
export interface Executor {
  readonly size: number;
  readonly threads: readonly Thread[];
  resize(size: number): void;
  /** Runs a task, until its subscriber closes. */
  submit(task: Task): void;
  /** Completes the tasks that are left. */
  dispose(): void;
}

/** A task with arguments of its own, so that it runs on them as they were at its request. */
export function detach(task: Task): Task {
  const { value, transfer } = cloneParcel({ value: task.args, transfer: task.transfer });
  return { ...task, args: value, transfer };
}

export function unpostable(call: string, name: string, cause: unknown): TypeError {
  const text = `${call}: the arguments of "${name}" cannot be posted: ${toText(cause)}`;
  return new TypeError(text, { cause });
}
