import type { Lag } from '../sim/tick-input';

/**
 * Keeps what a client claims to have seen within what its latency allows. The latency is the best
 * of the last second or two, so a client cannot buy a longer look back for a single shot.
 */
export class LagLimit {
  readonly #hz: number;
  readonly #allowance: number;
  /** The shortest round trips, in ticks, of this second and of the one before. */
  #shortest = Infinity;
  #shortestBefore = Infinity;
  #since = 0;

  /** @param allowance - How far behind its newest snapshot a client may draw, in ticks. */
  constructor(hz: number, allowance: number) {
    this.#hz = hz;
    this.#allowance = allowance;
  }

  /** In ticks, from a snapshot's leaving to its acknowledgement. 0 until one has come. */
  get roundTrip(): number {
    const shortest = Math.min(this.#shortest, this.#shortestBefore);
    return shortest === Infinity ? 0 : shortest;
  }

  /** Notes that the snapshot of `sent` was first acknowledged at `now`. */
  measure(sent: number, now: number): void {
    if (now - this.#since >= this.#hz) {
      [this.#shortestBefore, this.#shortest, this.#since] = [this.#shortest, Infinity, now];
    }
    this.#shortest = Math.min(this.#shortest, now - sent);
  }

  /**
   * @param made - The server's tick when the input came, less the ticks that it waited to be resent.
   * @param newest - The latest snapshot that the client has acknowledged.
   */
  clamp(lag: Lag, made: number, newest: number): Lag {
    const earliest = Math.max(Math.ceil(made - this.roundTrip - this.#allowance), 0);
    const seen = lag.from + (lag.to - lag.from) * lag.alpha;
    // Between two ticks that lie far apart is a place where nobody has been.
    const isNarrow = lag.from >= Math.max(earliest - this.#allowance, 0);
    if (seen >= earliest && lag.to <= newest && isNarrow) return lag;
    const tick = Math.max(Math.min(Math.round(seen), newest), earliest);
    return { from: tick, to: tick, alpha: 0 };
  }
}
