import type { OperatorFunction } from 'rxjs';
import { linear } from '../../internal/cells';
import { isPlainArray, isPlainObject, typedArrayKind } from '../../internal/data';
import { requireFunction } from '../../internal/validate';

/**
 * A `scan` that keeps its value in a field of the game's state, where `view`, `entities` and the
 * other pipelines see it. The field's value is the seed, and a change that anything else makes to
 * it counts. The field gets a copy of an array or object, so operators downstream may keep what
 * this emits.
 *
 * @param owner - Gives the object or array that has the field. It is called for each value.
 *
 * @example
 * kill$.pipe(scanInto(() => game.state.scores, seat, (score, { points }) => score + points));
 */
export function scanInto<T, Owner extends object, Key extends keyof Owner>(
  owner: () => Owner,
  key: Key,
  accumulate: (sum: Owner[Key], value: T, index: number) => Owner[Key],
): OperatorFunction<T, Owner[Key]> {
  requireFunction('scanInto', 'owner', owner);
  requireFunction('scanInto', 'accumulator', accumulate);
  return linear(
    'scanInto',
    () => ({ index: 0 }),
    (state, subscriber) => ({
      next: (value) => {
        const sum = accumulate(owner()[key], value, state.index++);
        owner()[key] = copyOf(sum) as Owner[Key];
        subscriber.next(sum);
      },
    }),
  );
}

/** Copies plain data. A table stays as it is. */
function copyOf(value: unknown): unknown {
  if (typeof value !== 'object') return value;
  if (isPlainArray(value)) return value.map(copyOf);
  if (typedArrayKind(value) !== undefined) return (value as Uint8Array).slice();
  if (!isPlainObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, copyOf(field)]));
}
