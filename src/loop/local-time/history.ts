import { TOLERANCE_MS } from '../../time/frames';
import type { Lerp } from '../../time/operators';

interface Sample<T> {
  readonly time: number;
  readonly state: T;
}

/** The past states of one thing, oldest first. Between two samples the state is a blend of them. */
export class History<T> {
  readonly #lerp: Lerp<T>;
  readonly #minGap: number;
  readonly #samples: Sample<T>[] = [];

  /**
   * @param minGap - Samples that are closer than this are thinned out. Slow motion has many ticks to
   * the second, and would otherwise need memory without bound.
   */
  constructor(lerp: Lerp<T>, minGap: number) {
    this.#lerp = lerp;
    this.#minGap = minGap;
  }

  get isEmpty(): boolean {
    return this.#samples.length === 0;
  }

  /** Records the state at `time`. The state before it is taken to have held until `since`. */
  add(state: T, since: number, time: number): void {
    const latest = this.#samples.at(-1);
    if (latest && latest.time < since - TOLERANCE_MS) this.#push(since, latest.state);
    this.#push(time, state);
  }

  /** Forgets the samples that are not needed for `time` or later. */
  forgetBefore(time: number): void {
    const samples = this.#samples;
    while (samples.length > 1 && samples[1]!.time <= time) samples.shift();
  }

  /**
   * Forgets the samples that are not needed for `time` or earlier, and returns the state at `time`.
   * Before its first sample, a thing has that sample's state.
   */
  backTo(time: number): T {
    const samples = this.#samples;
    while (samples.length > 1 && samples.at(-2)!.time >= time - TOLERANCE_MS) samples.pop();
    const from = samples.at(-2);
    const to = samples.at(-1)!;
    if (!from || to.time <= time + TOLERANCE_MS) return to.state;
    return this.#lerp(from.state, to.state, (time - from.time) / (to.time - from.time));
  }

  /** Makes the state at `time` the latest one, and returns it. */
  cutAt(time: number): T {
    const state = this.backTo(time);
    const samples = this.#samples;
    if (samples.at(-1)!.time > time) samples[samples.length - 1] = { time, state };
    return state;
  }

  #push(time: number, state: T): void {
    const samples = this.#samples;
    const previous = samples.at(-2);
    const latest = samples.at(-1);
    if (latest && (latest.time >= time || (previous && time - previous.time < this.#minGap))) {
      samples.pop();
    }
    samples.push({ time, state });
  }
}
