import type { Subscriber } from 'rxjs';
import { cloneParcel, toText } from '../protocol';
import type { Queued } from './job-queue';

/** One subscription to `pool.run`. */
export interface Task extends Queued {
  readonly name: string;
  readonly args: unknown;
  readonly transfer: readonly object[];
  readonly timeout: number;
  readonly subscriber: Subscriber<unknown>;
}

/** Copies a task's arguments, so that it runs on them as they were at the time of the request. */
export function cloneTask(task: Task): Task {
  const { value, transfer } = cloneParcel({ value: task.args, transfer: task.transfer });
  return { ...task, args: value, transfer };
}

/** The error for arguments that `postMessage` has refused. */
export function unpostableError(call: string, name: string, cause: unknown): TypeError {
  const text = `${call}: the arguments of "${name}" cannot be posted: ${toText(cause)}`;
  return new TypeError(text, { cause });
}
