import { identity, type MonoTypeOperatorFunction } from 'rxjs';
import { linear, runningHost } from '../../internal/cells';

/**
 * RxJS's `distinctUntilChanged`, for rules: drops a value that equals the one before it. A load
 * turns an object into a copy, so a match refuses to compare objects by identity. Give a comparator
 * or a key.
 *
 *     source                   -1-1-2-2-1-
 *     distinctUntilChanged()   -1---2---1-
 */
export function distinctUntilChanged<T>(
  isSame?: (previous: T, current: T) => boolean,
): MonoTypeOperatorFunction<T>;
/** Compares the keys that `keyOf` gives, and saves only the latest key. */
export function distinctUntilChanged<T, Key>(
  isSame: ((previous: Key, current: Key) => boolean) | undefined,
  keyOf: (value: T) => Key,
): MonoTypeOperatorFunction<T>;
export function distinctUntilChanged(
  isSame?: (previous: unknown, current: unknown) => boolean,
  keyOf: (value: unknown) => unknown = identity,
): MonoTypeOperatorFunction<unknown> {
  const compare = isSame ?? isIdentical;
  return linear(
    'distinctUntilChanged',
    (): { key?: unknown } => ({}),
    (state, subscriber) => ({
      next: (value) => {
        const key = keyOf(value);
        if ('key' in state && compare(state.key, key)) return;
        state.key = key;
        subscriber.next(value);
      },
    }),
  );
}

function isIdentical(previous: unknown, current: unknown): boolean {
  if (typeof previous === 'object' && typeof current === 'object' && previous && current) {
    runningHost()?.refuse(
      'distinctUntilChanged: a load turns an object into a copy, so objects cannot be compared by identity. Give a comparator, or compare an id',
    );
  }
  return previous === current;
}
