import type { Observable, ObservableInput, ObservableInputTuple } from 'rxjs';
import { branching } from '../../internal/cells';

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
    'race',
    () => ({ isWon: false }),
    (state, subscriber, branches) => {
      const runners = branches(
        (position: number) => sources[position]!,
        (position) => ({
          next: (value) => {
            if (!state.isWon)
              for (const [runner, [other]] of runners.live)
                if (other !== position) runner.unsubscribe();
            state.isWon = true;
            subscriber.next(value);
          },
        }),
      );
      return () => {
        for (let i = 0; i < sources.length && !state.isWon && !subscriber.closed; i++)
          runners.open(i);
      };
    },
  );
}
