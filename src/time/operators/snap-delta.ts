import { defer, type MonoTypeOperatorFunction } from 'rxjs';
import type { Frame } from '../frames';
import { mapDelta } from './map-delta';
import { PeriodFinder } from './period-finder';

/** Periods of error to bear before paying one back. Above a half, so that jitter cannot undo it. */
const PATIENCE = 0.75;

/**
 * Takes the jitter out of deltas: finds the display's period and emits whole periods. What it
 * rounds away is carried, so the total stays within a frame of the clock's.
 *
 *     deltas        17     16     17     33     17
 *     snapDelta()   16.67  16.67  16.67  33.33  16.67
 *
 * Deltas pass untouched for the first 15 frames, and while they keep no steady beat.
 */
export function snapDelta(): MonoTypeOperatorFunction<Frame> {
  return (frames) => defer(() => frames.pipe(mapDelta(createSnap())));
}

function createSnap(): (delta: number) => number {
  const finder = new PeriodFinder();
  let carried = 0;

  const toWholePeriods = (delta: number, period: number): number => {
    const periods = Math.round(delta / period);
    const error = (carried + delta) / period - periods;
    return (Math.abs(error) > PATIENCE ? periods + Math.round(error) : periods) * period;
  };

  return (delta) => {
    if (!delta) return 0;
    const { period } = finder;
    const snapped = Math.max(0, period ? toWholePeriods(delta, period) : delta + carried);
    carried += delta - snapped;
    finder.add(delta);
    return snapped;
  };
}
