import type { OperatorFunction } from 'rxjs';
import { linear } from '../../internal/cells';
import { requireFunction } from '../../internal/validate';

/**
 * RxJS's `scan`, for rules. The accumulated value is saved, so it must be plain data. To keep that
 * value where `view` and `entities` see it, use `scanInto`.
 *
 *     source                         -1--2--3-
 *     scan((sum, x) => sum + x, 0)   -1--3--6-
 */
export function scan<T, Sum = T>(
  accumulate: (sum: Sum | T, value: T, index: number) => Sum,
): OperatorFunction<T, T | Sum>;
/** With a seed, which is the sum before the first value. */
export function scan<T, Sum>(
  accumulate: (sum: Sum, value: T, index: number) => Sum,
  seed: Sum,
): OperatorFunction<T, Sum>;
/** With a seed of another type than the sums. */
export function scan<T, Sum, Seed>(
  accumulate: (sum: Sum | Seed, value: T, index: number) => Sum,
  seed: Seed,
): OperatorFunction<T, Sum>;
export function scan(
  accumulate: (sum: unknown, value: unknown, index: number) => unknown,
  ...seed: [unknown?]
): OperatorFunction<unknown, unknown> {
  requireFunction('scan', 'accumulator', accumulate);
  return linear(
    'scan',
    () => ({ index: 0, hasSum: seed.length > 0, sum: seed[0] }),
    (state, subscriber) => ({
      next: (value) => {
        const index = state.index++;
        state.sum = state.hasSum ? accumulate(state.sum, value, index) : value;
        state.hasSum = true;
        subscriber.next(state.sum);
      },
    }),
  );
}
