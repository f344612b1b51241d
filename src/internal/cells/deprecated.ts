// RxJS 7 still takes some arguments that it has deprecated. The operators for rules refuse those,
// since code that is ported by a change of import would otherwise go wrong silently.
import type { SchedulerLike } from 'rxjs';

const RESULT_SELECTOR = 'a result selector is not supported. Use map inside the projection';

/** Refuses what a call was given after its last argument. `problem` says what to write instead. */
export function refuseExtra(call: string, extra: readonly unknown[], problem: string): void {
  if (extra.some((argument) => argument !== undefined)) throw new TypeError(`${call}: ${problem}`);
}

export function refuseResultSelector(call: string, extra: readonly unknown[]): void {
  refuseExtra(call, extra, RESULT_SELECTOR);
}

export function refuseThisArgument(call: string, extra: readonly unknown[]): void {
  refuseExtra(call, extra, 'a `this` argument is not supported. Use an arrow function');
}

/** Refuses a scheduler at the end of a list of values or streams. */
export function refuseScheduler(call: string, args: readonly unknown[]): void {
  if (typeof (args.at(-1) as Partial<SchedulerLike> | undefined)?.schedule === 'function')
    throw new TypeError(`${call}: a scheduler is not supported here. Use delay or timer to wait`);
}
