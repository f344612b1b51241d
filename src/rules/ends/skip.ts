import type { MonoTypeOperatorFunction } from 'rxjs';
import { linear } from '../../internal/cells';

/**
 * RxJS's `skip`, for rules: drops the first `count` values.
 *
 *     source    -1--2--3-
 *     skip(2)   -------3-
 */
export function skip<T>(count: number): MonoTypeOperatorFunction<T> {
  return linear(
    'skip',
    () => ({ skipped: 0 }),
    (state, subscriber) => ({
      next: (value) => {
        if (state.skipped < count) state.skipped++;
        else subscriber.next(value);
      },
    }),
  );
}
