import { defer, filter, type MonoTypeOperatorFunction } from 'rxjs';
import { requirePositive } from '../../internal/validate';
import type { Frame } from '../frames';
import { mapDelta } from './map-delta';

/**
 * Skips frames so that `fps` pass each second on average, by their timestamps. The time of a
 * skipped frame goes into the next one.
 *
 *     deltas          0  10  10  10  10  10
 *     limitRate(40)   0          30      20
 *
 * @param fps - Frames a second. Slower sources pass untouched.
 */
export function limitRate(fps: number): MonoTypeOperatorFunction<Frame> {
  requirePositive('limitRate', 'fps', fps);
  const period = 1000 / fps;
  // Browsers round timestamps. Without slack, a cap at the display's own rate would skip frames.
  const slack = Math.min(1, period / 4);

  return (frames) =>
    defer(() => {
      let previous: number | undefined;
      let credit = 0;
      let gathered = 0;

      const isDue = ({ delta, timestamp }: Frame): boolean => {
        const elapsed = previous === undefined ? period : Math.max(0, timestamp - previous);
        credit += elapsed;
        previous = timestamp;
        gathered += delta;
        if (credit < period - slack) return false;
        // Up to one period is saved, to absorb jitter. A stall saves nothing, so no burst follows
        // it.
        credit = elapsed > 2 * period ? 0 : Math.min(credit - period, period);
        return true;
      };
      const takeGathered = (): number => {
        const delta = gathered;
        gathered = 0;
        return delta;
      };
      return frames.pipe(filter(isDue), mapDelta(takeGathered));
    });
}
