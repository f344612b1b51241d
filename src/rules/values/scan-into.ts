import { linear } from '../../internal/cells';
import { requireFunction } from '../../internal/validate';
import type { OperatorFunction } from 'rxjs';

/**
 * A `scan` that keeps its value in a field of the game's state, where `view`, `entities` and the other
 * pipelines see it. The field's value is the seed, and a change that anything else makes to it counts.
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
        owner()[key] = sum;
        subscriber.next(sum);
      },
    }),
  );
}
