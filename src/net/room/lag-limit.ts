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
 * link a shot may be as much older as its message was late, up to `maxDelay` once more.
 */
export class LagLimit {
  readonly #hz: number;
  readonly #maxDelayTicks: number;
  /** The shortest round trips, in ticks, of this second and of the one before. */
  #shortestRoundTrip = Infinity;
  #previousShortest = Infinity;
  #secondStart = 0;
  /** The ticks of the first and the latest in a series of stalls. */
  #firstStallTick = -Infinity;
  #lastStallTick = -Infinity;

  /** @param maxDelayTicks - How far behind its newest snapshot a client may draw, in ticks. */
  constructor(hz: number, maxDelayTicks: number) {
    this.#hz = hz;
    this.#maxDelayTicks = maxDelayTicks;
  }

  /** The ticks from sending a snapshot to its acknowledgement, or 0 before the first. */
  get roundTrip(): number {
    const shortest = Math.min(this.#shortestRoundTrip, this.#previousShortest);
    return shortest === Infinity ? 0 : shortest;
  }

  /** Notes that the snapshot of tick `sent` was first acknowledged in tick `now`. */
  measure(sent: number, now: number): void {
    if (now - this.#secondStart >= this.#hz) {
      [this.#previousShortest, this.#shortestRoundTrip, this.#secondStart] = [
        this.#shortestRoundTrip,
        Infinity,
        now,
      ];
    }
    this.#shortestRoundTrip = Math.min(this.#shortestRoundTrip, now - sent);
    if (now - sent <= this.roundTrip + STALL_SECONDS * this.#hz) return;
    if (now - this.#lastStallTick > STALL_MEMORY_SECONDS * this.#hz) this.#firstStallTick = now;
    this.#lastStallTick = now;
  }

  /**
   * Returns the claimed lag if it is plausible, or else the nearest tick that is.
   *
   * @param made - The server's tick when the input came, less the ticks that it waited to be
   * resent.
   * @param newest - The latest snapshot that the client has acknowledged.
   */
  clamp(lag: Lag, made: number, newest: number): Lag {
    // The newest snapshot that the client could have had, if its message came without delay.
    const expected = made - this.roundTrip;
    const maxHeldUp = this.#keepsStalling(made) ? this.#maxDelayTicks : 0;
    const heldUp = Math.min(Math.max(expected - newest, 0), maxHeldUp);
    const earliest = Math.max(Math.ceil(expected - heldUp - this.#maxDelayTicks), 0);
    const seen = lag.from + (lag.to - lag.from) * lag.alpha;
    // A blend of two ticks that lie far apart would put a target where it has never been.
    const isNarrow = lag.from >= Math.max(earliest - this.#maxDelayTicks, 0);
    // The predicted entities were never drawn further back than the others may have been.
    const moment = lag.predicted !== undefined && { predicted: Math.max(lag.predicted, earliest) };
    if (seen >= earliest && lag.to <= newest && isNarrow)
      return moment ? { ...lag, ...moment } : lag;
    const tick = Math.max(Math.min(Math.round(seen), newest), earliest);
    return { from: tick, to: tick, alpha: 0, ...moment };
  }

  /** Whether the link has stalled lately, and before the present second. */
  #keepsStalling(now: number): boolean {
    const isRecent = now - this.#lastStallTick <= STALL_MEMORY_SECONDS * this.#hz;
    return isRecent && now - this.#firstStallTick > this.#hz;
  }
}
