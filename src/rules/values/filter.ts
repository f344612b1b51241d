import type { MonoTypeOperatorFunction, OperatorFunction, TruthyTypesOf } from 'rxjs';
import { linear, refuseThisArgument } from '../../internal/cells';
import { requireFunction } from '../../internal/validate';

/**
 * RxJS's `filter`, for rules. The index that `predicate` gets goes on counting after a load.
 *
 *     source                 -1--2--3-
 *     filter((x) => x > 1)   ----2--3-
 */
export function filter<T, Kept extends T>(
  predicate: (value: T, index: number) => value is Kept,
): OperatorFunction<T, Kept>;
/** `filter(Boolean)` narrows the type to its truthy values. */
export function filter<T>(predicate: BooleanConstructor): OperatorFunction<T, TruthyTypesOf<T>>;
/** With a plain predicate, the type stays as it is. */
export function filter<T>(
  predicate: (value: T, index: number) => boolean,
): MonoTypeOperatorFunction<T>;
export function filter<T>(
  predicate: (value: T, index: number) => boolean,
  ...extra: unknown[]
): MonoTypeOperatorFunction<T> {
  refuseThisArgument('filter', extra);
  requireFunction('filter', 'predicate', predicate);
  return linear(
    'filter',
    () => ({ index: 0 }),
    (state, subscriber) => ({
      next: (value) => {
        if (predicate(value, state.index++)) subscriber.next(value);
      },
    }),
  );
}
