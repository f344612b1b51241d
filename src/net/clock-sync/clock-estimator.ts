import { median } from '../../internal/util';
import { type Fix, fixOf, lineThrough, MAX_DRIFT, type OffsetLine, type Sample } from './clock-fit';

/** How many samples must agree before they are trusted, at the start or against older samples. */
const QUORUM_SAMPLES = 5;
/**
 * A fix is made from the latest 64 samples, and every 16th fix is kept. The 12 kept fixes cover
 * about two minutes.
 */
const BATCH_SAMPLES = 64;
const SAMPLES_PER_FIX = 16;
const MAX_FIXES = 12;
/** The reported round trip is the median of this many samples. */
const ROUND_TRIP_SAMPLES = 9;
/** The allowance for browsers, which round each of the two clocks by up to a millisecond. */
const ROUNDING_MS = 2;
/**
 * After this long without a sample, a clock step could pass for drift, so the estimate restarts.
 */
const STALE_AFTER_MS = 60_000;

export interface Estimate extends OffsetLine {
  readonly roundTrip: number;
}

/** Estimates a remote clock from samples. The estimator reads no clock itself. */
export class ClockEstimator {
  /** The latest samples that agree with each other. */
  #samples: Sample[] = [];
  /** How many samples have come since the last kept fix. */
  #samplesSinceFix = 0;
  /**
   * Consecutive samples that disagree with `#samples`: noise, or the first signs of a clock step.
   */
  #outliers: Sample[] = [];
  #fixes: Fix[] = [];
  #drift = 0;

  /** Returns a new estimate, unless the sample is an outlier or there are too few samples. */
  add(sample: Sample): Estimate | undefined {
    const last = this.#samples.at(-1);
    if (last && Math.abs(sample.received - last.received) > STALE_AFTER_MS) this.#restart([]);
    const fits = (other: Sample): boolean => agree(sample, other);
    if (this.#samples.every(fits)) {
      if (this.#samples.push(sample) > BATCH_SAMPLES) this.#samples.shift();
      this.#samplesSinceFix++;
    } else {
      this.#outliers = [...this.#outliers.filter(fits), sample];
      if (this.#outliers.length < QUORUM_SAMPLES) return undefined;
      this.#restart(this.#outliers);
    }
    this.#outliers = [];
    return this.#samples.length < QUORUM_SAMPLES ? undefined : this.#estimate();
  }

  #restart(samples: Sample[]): void {
    this.#samples = samples;
    this.#samplesSinceFix = samples.length;
    this.#fixes = [];
  }

  #estimate(): Estimate {
    const fixes = [...this.#fixes, fixOf(this.#samples, this.#drift)];
    if (this.#samplesSinceFix === SAMPLES_PER_FIX) {
      this.#fixes = fixes.slice(-MAX_FIXES);
      this.#samplesSinceFix = 0;
    }
    const line = lineThrough(fixes);
    this.#drift = line.drift;
    const trips = this.#samples
      .slice(-ROUND_TRIP_SAMPLES)
      .map(({ sent, received }) => received - sent);
    return { ...line, roundTrip: median(trips) };
  }
}

/**
 * Whether one steady clock could have given both samples. A slow round trip has wider bounds, so
 * slowness alone never makes an outlier.
 */
function agree(a: Sample, b: Sample): boolean {
  const slack = ROUNDING_MS + MAX_DRIFT * Math.abs(a.received - b.received);
  const passed = a.time - b.time;
  return passed >= a.sent - b.received - slack && passed <= a.received - b.sent + slack;
}
