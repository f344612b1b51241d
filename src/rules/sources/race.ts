import type { Observable, ObservableInput, ObservableInputTuple } from 'rxjs';
import { branching, countedKind } from '../../internal/cells';

/**
 * RxJS's `race`, for rules: follows the stream that emits first, and unsubscribes the others.
 *
 *     a$             ---a--a|
 *     b$             -b---b--|
 *     race(a$, b$)   -b---b--|
 */
export function race<Values extends readonly unknown[]>(
  ...sources: [...ObservableInputTuple<Values>] | [sources: [...ObservableInputTuple<Values>]]
): Observable<Values[number]>;
export function race(...args: unknown[]): Observable<unknown> {
  const sources = (
    args.length === 1 && Array.isArray(args[0]) ? args[0] : args
  ) as ObservableInput<unknown>[];
  return branching(
    countedKind('race', sources),
    () => ({ isWon: false }),
    (state, subscriber, branches) => {
      /** The position of the stream that is being subscribed, which RxJS's `race` cannot stop yet. */
      let opening = -1;
      const runners = branches(
        (position: number) => sources[position]!,
        (position) => ({
          next: (value) => {
            if (!state.isWon)
              runners.closeWhere((other) => other !== position && other !== opening);
            state.isWon = true;
            subscriber.next(value);
          },
        }),
      );
      return () => {
        for (opening = 0; opening < sources.length && !state.isWon && !subscriber.closed; opening++)
          runners.open(opening);
        opening = -1;
      };
    },
  );
}
