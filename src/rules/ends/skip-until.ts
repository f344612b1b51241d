import { type MonoTypeOperatorFunction, noop, type ObservableInput } from 'rxjs';
import { branching } from '../../internal/cells';

/**
 * RxJS's `skipUntil`, for rules: drops values until the notifier emits.
 *
 *     source              -1--2--3-
 *     start$              -----x---
 *     skipUntil(start$)   -------3-
 */
export function skipUntil<T>(notifier: ObservableInput<unknown>): MonoTypeOperatorFunction<T> {
  return (source) =>
    branching(
      'skipUntil',
      () => ({ isOpen: false }),
      (state, subscriber, branches) => {
        const gate = branches(() => notifier, {
          next: () => {
            gate.close();
            state.isOpen = true;
          },
          complete: noop,
        });
        const main = branches(() => source, {
          next: (value) => {
            if (state.isOpen) subscriber.next(value);
          },
        });
        return () => {
          gate.open();
          main.open();
        };
      },
    );
}
