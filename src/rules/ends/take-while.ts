import type { MonoTypeOperatorFunction, OperatorFunction, TruthyTypesOf } from 'rxjs';
import { linear } from '../../internal/cells';
import { requireFunction } from '../../internal/validate';

/**
 * RxJS's `takeWhile`, for rules: emits values until one fails the predicate, and then completes.
 *
 *     source                    -1--2--3--1-
 *     takeWhile((x) => x < 3)   -1--2--|
 *
 * @param inclusive - Whether the value that fails is emitted too.
 */
export function takeWhile<T, Kept extends T>(
  predicate: (value: T, index: number) => value is Kept,
  inclusive?: false,
): OperatorFunction<T, Kept>;
/** `takeWhile(Boolean)` narrows the type to its truthy values. */
export function takeWhile<T>(
  predicate: BooleanConstructor,
  inclusive?: false,
): OperatorFunction<T, TruthyTypesOf<T>>;
/** With a plain predicate, the type stays as it is. */
export function takeWhile<T>(
  predicate: (value: T, index: number) => boolean,
  inclusive?: boolean,
): MonoTypeOperatorFunction<T>;
export function takeWhile<T>(
  predicate: (value: T, index: number) => boolean,
  inclusive = false,
): MonoTypeOperatorFunction<T> {
  requireFunction('takeWhile', 'predicate', predicate);
  return linear(
    'takeWhile',
    () => ({ index: 0 }),
    (state, subscriber) => ({
      next: (value) => {
        const passes = predicate(value, state.index++);
        if (passes || inclusive) subscriber.next(value);
        if (!passes) subscriber.complete();
      },
    }),
  );
}
