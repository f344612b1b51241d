/** The timings of one name, in milliseconds. */
export interface ProfileRow {
  readonly name: string;
  readonly count: number;
  /** With all that ran inside. Where a name nests in itself, only the outermost run counts here. */
  readonly total: number;
  /** Without the scopes that ran inside. */
  readonly self: number;
  /** This and what follows are of single runs. */
  readonly min: number;
  readonly max: number;
  readonly mean: number;
  /** The mean of the last 100 runs. */
  readonly recentMean: number;
}

const RECENT = 100;

/** Adds up the runs of one name, in constant memory. */
export class Section {
  readonly name: string;
  /** How many of its runs are open. */
  depth = 0;
  count = 0;
  #total = 0;
  #self = 0;
  #sum = 0;
  #min = Infinity;
  #max = 0;
  /** A ring, by `count`. With a `Ring`, profiling costs a tenth more. */
  readonly #recent: number[] = [];

  constructor(name: string) {
    this.name = name;
  }

  /** Counts a run that has just closed, of which `inner` was spent in other scopes. */
  add(duration: number, inner: number): void {
    this.#recent[this.count++ % RECENT] = duration;
    if (!this.depth) this.#total += duration;
    this.#self += duration - inner;
    this.#sum += duration;
    this.#min = Math.min(this.#min, duration);
    this.#max = Math.max(this.#max, duration);
  }

  row(): ProfileRow {
    const recent = this.#recent;
    return {
      name: this.name,
      count: this.count,
      total: this.#total,
      self: this.#self,
      min: this.#min,
      max: this.#max,
      mean: this.#sum / this.count,
      recentMean: recent.reduce((sum, duration) => sum + duration, 0) / recent.length,
    };
  }
}
