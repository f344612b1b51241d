import type { Lag } from '../../sim/input';

/** A round trip that is this much above the shortest has met a stall. */
const STALL_SECONDS = 0.075;
/** How long a link counts as one that stalls, after its latest stall. */
const STALL_MEMORY_SECONDS = 30;

/**
 * Keeps what a client claims to have seen within what its latency allows. The latency is the best
 * of the last second or two, so a client cannot buy a longer look back for a single shot.
 *
 * A link that keeps stalling, as TCP does at each lost packet, holds up honest shots too. On such a
 * link a shot may be as much older as its message was late, up to the allowance once more.
 */
export class LagLimit {
  readonly #hz: number;
  readonly #allowance: number;
  /** The shortest round trips, in ticks, of this second and of the one before. */
  #shortest = Infinity;
  #shortestBefore = Infinity;
  #since = 0;
  /** The ticks of the first and the latest in a series of stalls. */
  #firstStall = -Infinity;
  #lastStall = -Infinity;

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
    if (now - sent <= this.roundTrip + STALL_SECONDS * this.#hz) return;
    if (now - this.#lastStall > STALL_MEMORY_SECONDS * this.#hz) this.#firstStall = now;
    this.#lastStall = now;
  }

  /**
   * @param made - The server's tick when the input came, less the ticks that it waited to be resent.
   * @param newest - The latest snapshot that the client has acknowledged.
   */
  clamp(lag: Lag, made: number, newest: number): Lag {
    // The newest snapshot that the client could have had, if its message came without delay.
    const expected = made - this.roundTrip;
    const excuse = this.#keepsStalling(made) ? this.#allowance : 0;
    const heldUp = Math.min(Math.max(expected - newest, 0), excuse);
    const earliest = Math.max(Math.ceil(expected - heldUp - this.#allowance), 0);
    const seen = lag.from + (lag.to - lag.from) * lag.alpha;
    // Between two ticks that lie far apart is a place where nobody has been.
    const isNarrow = lag.from >= Math.max(earliest - this.#allowance, 0);
    if (seen >= earliest && lag.to <= newest && isNarrow) return lag;
    const tick = Math.max(Math.min(Math.round(seen), newest), earliest);
    return { from: tick, to: tick, alpha: 0 };
  }

  /** Whether the link has stalled lately, and before the present second. */
  #keepsStalling(now: number): boolean {
    const isRecent = now - this.#lastStall <= STALL_MEMORY_SECONDS * this.#hz;
    return isRecent && now - this.#firstStall > this.#hz;
  }
}
