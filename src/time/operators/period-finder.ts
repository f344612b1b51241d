import { TOLERANCE_MS } from '../frames';

const WINDOW = 120;
/** Deltas between two estimates, and before the first. */
const BATCH = 15;
/** Some browsers round timestamps to whole milliseconds. */
const ROUNDING = 1 + TOLERANCE_MS;

/** Works out a display's period from the deltas of its recent frames. */
export class PeriodFinder {
  /** Undefined at first, and while frames keep no steady beat. */
  period: number | undefined;
  readonly #deltas: number[] = [];
  #seen = 0;

  add(delta: number): void {
    this.#deltas[this.#seen++ % WINDOW] = delta;
    if (this.#seen % BATCH === 0) this.period = estimate(this.#deltas);
  }
}

function estimate(deltas: readonly number[]): number | undefined {
  const sorted = [...deltas].sort((a, b) => a - b);
  const median = sorted[sorted.length >> 1]!;
  // Missed frames and hitches say nothing about the period. Rounding does, however fast the display.
  const jitter = Math.max(median / 4, Math.min(ROUNDING, median / 2));
  const steady = sorted.filter((delta) => Math.abs(delta - median) <= jitter);
  if (steady.length < sorted.length * 0.6) return undefined;

  const mean = steady.reduce((sum, delta) => sum + delta) / steady.length;
  // Jitter cancels between neighbours, so the mean is off by one frame's jitter over the count.
  const uncertainty = (steady.at(-1)! - steady[0]!) / steady.length + TOLERANCE_MS;
  // An exact 1000 / 60 stays in step with 60 Hz ticks for ever; a close estimate would not.
  const wholeRate = 1000 / Math.round(1000 / mean);
  return Math.abs(wholeRate - mean) <= uncertainty ? wholeRate : mean;
}
