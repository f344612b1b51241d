import { EmptyError, type Observable, type OperatorFunction, type TruthyTypesOf } from 'rxjs';
import { linear } from '../../internal/cells';

type Predicate<T> = (value: T, index: number, source: Observable<T>) => boolean;

/**
 * RxJS's `first`, for rules: emits the first value that passes, and completes. If the source ends
 * without such a value, this emits `fallback`, or errors with an `EmptyError` if there is none.
 *
 *     source                -1--2--3-
 *     first((x) => x > 1)   ----(2|)
 */
export function first<T, Kept extends T, Fallback = Kept>(
  predicate: (value: T, index: number, source: Observable<T>) => value is Kept,
  fallback?: Fallback,
): OperatorFunction<T, Kept | Fallback>;
/** `first(Boolean)` narrows the type to its truthy values. */
export function first<T, Fallback = never>(
  predicate: BooleanConstructor,
  fallback?: Fallback,
): OperatorFunction<T, TruthyTypesOf<T> | Fallback>;
/** With a plain predicate or none, the type stays as it is. */
export function first<T, Fallback = T>(
  predicate?: ((value: T, index: number, source: Observable<T>) => boolean) | null,
  fallback?: Fallback,
): OperatorFunction<T, T | Fallback>;
export function first<T>(
  predicate?: Predicate<T> | null,
  ...fallback: [unknown?]
): OperatorFunction<T, unknown> {
  return (source) =>
    source.pipe(
      linear<T, unknown, { index: number; isFound: boolean }>(
        'first',
        () => ({ index: 0, isFound: false }),
        (state, subscriber) => {
          const finish = (value: unknown): void => {
            state.isFound = true;
            subscriber.next(value);
            subscriber.complete();
          };
          return {
            next: (value) => {
              if ((!predicate || predicate(value, state.index++, source)) && !state.isFound)
                finish(value);
            },
            complete: () => {
              if (state.isFound) subscriber.complete();
              else if (fallback.length) finish(fallback[0]);
              else subscriber.error(new EmptyError());
            },
          };
        },
      ),
    );
}
