/** How long a stall is remembered. It takes two in that time to raise the lead. */
const MEMORY_MS = 20_000;
/** Trips that stay slow for longer than this are a longer route, and not a stall. */
const LONGEST_STALL_MS = 1500;
/** The shares of real time at which the lead grows and shrinks. Both are too slow to be seen. */
const GROWTH = 0.05;
const SHRINKAGE = 0.02;

/**
 * How many ticks early inputs should reach the server. That is one on a steady link. A link that
 * stalls now and then, as TCP does at each lost packet, needs enough to last through a stall.
 *
 *     trip, in ticks   5  5  17  5  5  5  16  5  5  5
 *     spare ticks      1  1  1   1  1  1  1   2  3  4 … 11
 */
export class InputLead {
  ticks = 1;
  readonly #step: number;
  readonly #maxTicks: number;
  /** The slow trips under way, and the usual trip before them. */
  #stall: { readonly usual: number; readonly since: number; worst: number } | undefined;
  readonly #stalls: { readonly time: number; readonly ticks: number }[] = [];
  #target = 1;

  constructor(step: number, maxTicks: number) {
    this.#step = step;
    this.#maxTicks = maxTicks;
  }

  /** Takes a trip, and the usual one that the client plans for. Both are in ticks. */
  measure(time: number, trip: number, usual: number): void {
    const stalls = this.#stalls;
    const stall = this.#stall;
    if (!stall) {
      if (trip > usual + 1) this.#stall = { usual, since: time, worst: trip };
    } else if (trip <= stall.usual + 1) {
      stalls.push({ time, ticks: stall.worst - stall.usual });
      this.#stall = undefined;
    } else if (time - stall.since > LONGEST_STALL_MS) this.#stall = undefined;
    else stall.worst = Math.max(stall.worst, trip);

    while (stalls[0] && stalls[0].time < time - MEMORY_MS) stalls.shift();
    const secondWorst = stalls.map(({ ticks }) => ticks).sort((a, b) => b - a)[1] ?? 0;
    this.#target = Math.max(Math.min(secondWorst, this.#maxTicks), 1);
  }

  advance(delta: number): void {
    const passed = delta / this.#step;
    const gap = this.#target - this.ticks;
    this.ticks += Math.min(Math.max(gap, -SHRINKAGE * passed), GROWTH * passed);
  }
}
