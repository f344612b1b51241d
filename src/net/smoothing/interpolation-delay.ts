/** The delay until the time between snapshots is known. */
const FIRST_DELAY_MS = 100;
/** How many of the latest gaps between snapshots give the sender's rate. */
const GAPS = 7;
/** How long the delay stays long enough for a snapshot that came late. */
const MEMORY_MS = 20_000;
/** The shares of real time at which the delay grows and shrinks. Both are too slow to be seen. */
const GROWTH = 0.1;
const SHRINKAGE = 0.02;

/**
 * How far behind the snapshots' arrival to draw, so that the next one is there in time. On a steady
 * link that is just under two intervals, which outlasts one lost snapshot. A link that jitters, or
 * stalls as TCP does at each lost packet, needs enough for its longest recent wait.
 *
 *     longest wait   33  33  233  33  33  33  33  …  33   33   33
 *     delay          83  83   83  88  93  98 103  … 200  200  199
 *
 * All times are milliseconds.
 */
export class InterpolationDelay {
  value: number;
  /** The longest delay allowed. */
  limit: number;
  readonly #step: number;
  readonly #gaps: number[] = [];
  #interval: number | undefined;
  /** The recent waits that no later one has exceeded, so the longest is first. */
  readonly #waits: { readonly time: number; readonly length: number }[] = [];
  #time = 0;

  /** @param step - The length of the sender's tick. */
  constructor(step: number, limit: number) {
    this.#step = step;
    this.limit = limit;
    this.value = Math.min(FIRST_DELAY_MS, limit);
  }

  /** Takes the sender's time between two snapshots that came one after the other. */
  measureGap(gap: number): void {
    const gaps = this.#gaps;
    if (gaps.push(gap) > GAPS) gaps.shift();
    this.#interval = [...gaps].sort((a, b) => a - b)[(gaps.length - 1) >> 1];
  }

  /** Takes the delay that the last frame before a snapshot needed, to stay behind the one before. */
  measureWait(length: number): void {
    // A longer delay would not have hidden an outage.
    if (length > 2 * this.limit) return;
    const waits = this.#waits;
    while (waits.length && waits.at(-1)!.length <= length) waits.pop();
    waits.push({ time: this.#time, length });
  }

  advance(delta: number): void {
    const waits = this.#waits;
    this.#time += delta;
    while (waits[0] && waits[0].time < this.#time - MEMORY_MS) waits.shift();

    const steady = this.#interval ? 2 * this.#interval - this.#step : FIRST_DELAY_MS;
    const target = Math.min(Math.max(steady, (waits[0]?.length ?? 0) + this.#step), this.limit);
    this.value += Math.min(Math.max(target - this.value, -SHRINKAGE * delta), GROWTH * delta);
  }
}
