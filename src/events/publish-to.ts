import { type MonoTypeOperatorFunction, tap } from 'rxjs';
import { fail } from '../internal/validate';
import { type Bus, requireType } from './bus';

/**
 * Publishes each value and passes it on. The source's end does not end the bus.
 *
 *     source                  -a--b-|
 *     publishTo(bus, 'hit')   -a--b-|
 *     bus.on('hit')           -a--b-----
 */
export function publishTo<Events, K extends keyof Events>(
  bus: Bus<Events>,
  type: K,
): MonoTypeOperatorFunction<Events[K]> {
  if (typeof bus?.publish !== 'function') fail('publishTo', 'bus', 'a bus', bus);
  requireType('publishTo', type);
  const target = bus as { publish(type: K, event?: unknown): void };
  return tap((event) => target.publish(type, event));
}
