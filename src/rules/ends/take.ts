import { EMPTY, type MonoTypeOperatorFunction } from 'rxjs';
import { linear } from '../../internal/cells';

/**
 * RxJS's `take`, for rules: emits the first `count` values, and completes.
 *
 *     source    -1--2--3-
 *     take(2)   -1--(2|)
 */
export function take<T>(count: number): MonoTypeOperatorFunction<T> {
  if (count <= 0) return () => EMPTY;
  return linear(
    'take',
    () => ({ seen: 0 }),
    (state, subscriber) => ({
      next: (value) => {
        if (++state.seen > count) return;
        subscriber.next(value);
        if (state.seen >= count) subscriber.complete();
      },
    }),
  );
}
