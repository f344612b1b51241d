import { median } from '../../internal/util';
import { type Fix, fixOf, type OffsetLine, lineThrough, MAX_DRIFT, type Sample } from './clock-fit';

/** How many samples must agree before they are believed, at the start or against older ones. */
const QUORUM_SAMPLES = 5;
/** The samples in a fix, those between kept fixes, and the fixes kept: two minutes' worth. */
const BATCH_SAMPLES = 64;
const SAMPLES_PER_FIX = 16;
const MAX_FIXES = 12;
/** The round trip is the median of this many. */
const ROUND_TRIP_SAMPLES = 9;
/** In milliseconds. Browsers round their clocks, by up to one each. */
const ROUNDING_MS = 2;
/** After so long without a sample, a step could pass for drift, so the estimate starts afresh. */
const STALE_AFTER_MS = 60_000;

export interface Estimate extends OffsetLine {
  readonly roundTrip: number;
}

/** Works out another clock from samples of it. It reads no clock itself. */
export class ClockEstimator {
  /** The latest samples that agree with each other, and how many of them are in no kept fix. */
  #samples: Sample[] = [];
  #samplesSinceFix = 0;
  /** An unbroken run that disagrees with those: outliers, or the first signs of a step. */
  #outliers: Sample[] = [];
  #fixes: Fix[] = [];
  #drift = 0;

  /** Gives a new estimate, unless the sample is an outlier or too few have come. */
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

/** Whether one steady clock could have given both. A slow trip allows more, so it never dissents. */
function agree(a: Sample, b: Sample): boolean {
  const slack = ROUNDING_MS + MAX_DRIFT * Math.abs(a.received - b.received);
  const passed = a.time - b.time;
  return passed >= a.sent - b.received - slack && passed <= a.received - b.sent + slack;
}
