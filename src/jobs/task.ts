import type { Subscriber } from 'rxjs';
import type { Queued } from './job-queue';
import { toText } from './thrown';

/** One subscription to `pool.run`. */
export interface Task extends Queued {
  readonly name: string;
  readonly args: unknown;
  readonly transfer: readonly object[];
  readonly timeout: number;
  readonly subscriber: Subscriber<unknown>;
}

/** A task with arguments of its own, so that it runs on them as they were at its request. */
export function detach(task: Task): Task {
  const { args, transfer } = task;
  const options = { transfer: transfer as Transferable[] };
  return { ...task, ...structuredClone({ args, transfer }, options) };
}

export function unpostable(call: string, name: string, cause: unknown): TypeError {
  const text = `${call}: the arguments of "${name}" cannot be posted: ${toText(cause)}`;
  return new TypeError(text, { cause });
}
