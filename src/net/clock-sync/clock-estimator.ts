import { median } from '../../internal/util';
import { type Fix, fixOf, type Line, lineThrough, MAX_DRIFT, type Sample } from './clock-fit';

/** How many samples must agree before they are believed, at the start or against older ones. */
const QUORUM = 5;
/** The samples in a fix, those between kept fixes, and the fixes kept: two minutes' worth. */
const BATCH = 64;
const STRIDE = 16;
const FIXES = 12;
/** The round trip is the median of this many. */
const TRIPS = 9;
/** In milliseconds. Browsers round their clocks, by up to one each. */
const ROUNDING = 2;
/** After so long without a sample, a step could pass for drift, so the estimate starts afresh. */
const STALE = 60_000;

export interface Estimate extends Line {
  readonly roundTrip: number;
}

/** Works out another clock from samples of it. It reads no clock itself. */
export class ClockEstimator {
  /** The latest samples that agree with each other, and how many of them are in no kept fix. */
  #samples: Sample[] = [];
  #fresh = 0;
  /** An unbroken run that disagrees with those: outliers, or the first signs of a step. */
  #dissent: Sample[] = [];
  #fixes: Fix[] = [];
  #drift = 0;

  /** Gives a new estimate, unless the sample is an outlier or too few have come. */
  add(sample: Sample): Estimate | undefined {
    const last = this.#samples.at(-1);
    if (last && Math.abs(sample.received - last.received) > STALE) this.#restart([]);
    const fits = (other: Sample): boolean => agree(sample, other);
    if (this.#samples.every(fits)) {
      if (this.#samples.push(sample) > BATCH) this.#samples.shift();
      this.#fresh++;
    } else {
      this.#dissent = [...this.#dissent.filter(fits), sample];
      if (this.#dissent.length < QUORUM) return undefined;
      this.#restart(this.#dissent);
    }
    this.#dissent = [];
    return this.#samples.length < QUORUM ? undefined : this.#estimate();
  }

  #restart(samples: Sample[]): void {
    this.#samples = samples;
    this.#fresh = samples.length;
    this.#fixes = [];
  }

  #estimate(): Estimate {
    const fixes = [...this.#fixes, fixOf(this.#samples, this.#drift)];
    if (this.#fresh === STRIDE) {
      this.#fixes = fixes.slice(-FIXES);
      this.#fresh = 0;
    }
    const line = lineThrough(fixes);
    this.#drift = line.drift;
    const trips = this.#samples.slice(-TRIPS).map(({ sent, received }) => received - sent);
    return { ...line, roundTrip: median(trips) };
  }
}

/** Whether one steady clock could have given both. A slow trip allows more, so it never dissents. */
function agree(a: Sample, b: Sample): boolean {
  const slack = ROUNDING + MAX_DRIFT * Math.abs(a.received - b.received);
  const passed = a.time - b.time;
  return passed >= a.sent - b.received - slack && passed <= a.received - b.sent + slack;
}
