import type { MonoTypeOperatorFunction } from 'rxjs';
import { linear } from '../../internal/cells';
import { requireFunction } from '../../internal/validate';

/**
 * RxJS's `skipWhile`, for rules: drops values until one fails the predicate, and emits all from
 * there on.
 *
 *     source                    -1--2--3--1-
 *     skipWhile((x) => x < 3)   -------3--1-
 */
export function skipWhile<T>(
  predicate: (value: T, index: number) => boolean,
): MonoTypeOperatorFunction<T> {
  requireFunction('skipWhile', 'predicate', predicate);
  return linear(
    'skipWhile',
    () => ({ index: 0, isOpen: false }),
    (state, subscriber) => ({
      next: (value) => {
        state.isOpen ||= !predicate(value, state.index++);
        if (state.isOpen) subscriber.next(value);
      },
    }),
  );
}
