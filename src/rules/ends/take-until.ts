import { type MonoTypeOperatorFunction, noop, type ObservableInput } from 'rxjs';
import { branching, noState } from '../../internal/cells';

/**
 * RxJS's `takeUntil`, for rules: emits values until the notifier emits, and then completes.
 *
 *     source             -1--2--3-
 *     stop$              -----x---
 *     takeUntil(stop$)   -1--2|
 */
export function takeUntil<T>(notifier: ObservableInput<unknown>): MonoTypeOperatorFunction<T> {
  // RxJS's own keeps no state, but it would hide a notifier that a match has to refuse.
  return (source) =>
    branching('takeUntil', noState, (_state, subscriber, branches) => {
      const stop = branches(() => notifier, { next: () => subscriber.complete(), complete: noop });
      const main = branches(() => source);
      return () => {
        stop.open();
        if (!subscriber.closed) main.open();
      };
    });
}
