import type { OperatorFunction } from 'rxjs';
import { linear } from '../../internal/cells';

/**
 * RxJS's `pairwise`, for rules: emits each value together with the one before it.
 *
 *     source       -1--2-----3-----
 *     pairwise()   ----[1,2]-[2,3]-
 */
export function pairwise<T>(): OperatorFunction<T, [T, T]> {
  return linear(
    'pairwise',
    (): { previous?: T } => ({}),
    (state, subscriber) => ({
      next: (value) => {
        const pair: [T, T] | undefined =
          'previous' in state ? [state.previous as T, value] : undefined;
        state.previous = value;
        if (pair) subscriber.next(pair);
      },
    }),
  );
}
