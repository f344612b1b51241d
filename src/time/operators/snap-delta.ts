import { defer, type MonoTypeOperatorFunction } from 'rxjs';
import { type Frame, TOLERANCE_MS } from '../frames';
import { mapDelta } from './map-delta';

/**
 * The drift at which a whole period is paid back. It is above a half, so that jitter cannot undo
 * that.
 */
const MAX_DRIFT_PERIODS = 0.75;

/**
 * Takes the jitter out of deltas: finds the display's period and emits whole periods. The time
 * that is rounded away is carried over, so the total stays within a frame of the clock's.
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
    return (Math.abs(error) > MAX_DRIFT_PERIODS ? periods + Math.round(error) : periods) * period;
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

const WINDOW_FRAMES = 120;
/** The number of deltas between two estimates, and before the first. */
const ESTIMATE_INTERVAL_FRAMES = 15;
/** Some browsers round timestamps to whole milliseconds. */
const TIMESTAMP_ROUNDING_MS = 1 + TOLERANCE_MS;

/** Works out a display's period from the deltas of its recent frames. */
class PeriodFinder {
  /** The display's period. Undefined at first, and while the frames are not steady. */
  period: number | undefined;
  readonly #deltas: number[] = [];
  #seen = 0;

  add(delta: number): void {
    this.#deltas[this.#seen++ % WINDOW_FRAMES] = delta;
    if (this.#seen % ESTIMATE_INTERVAL_FRAMES === 0) this.period = estimate(this.#deltas);
  }
}

function estimate(deltas: readonly number[]): number | undefined {
  const sorted = [...deltas].sort((a, b) => a - b);
  const median = sorted[sorted.length >> 1]!;
  // Missed frames and hitches say nothing about the period. Rounding does, however fast the
  // display.
  const jitter = Math.max(median / 4, Math.min(TIMESTAMP_ROUNDING_MS, median / 2));
  const steady = sorted.filter((delta) => Math.abs(delta - median) <= jitter);
  if (steady.length < sorted.length * 0.6) return undefined;

  const mean = steady.reduce((sum, delta) => sum + delta) / steady.length;
  // Jitter cancels between neighbours, so the mean is off by one frame's jitter over the count.
  const uncertainty = (steady.at(-1)! - steady[0]!) / steady.length + TOLERANCE_MS;
  // An exact 1000 / 60 stays in step with 60 Hz ticks for ever; a close estimate would not.
  const wholeRate = 1000 / Math.round(1000 / mean);
  return Math.abs(wholeRate - mean) <= uncertainty ? wholeRate : mean;
}
