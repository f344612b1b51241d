import { InputLead } from './input-lead';

/** How many of the latest trips count, and the share of them that may be slower than planned for. */
const SAMPLES = 32;
const SLOW_SHARE = 0.1;
/** The loop runs at most this much faster or slower, and closes a gap in about this many ms. */
const MAX_PULL = 0.1;
const SETTLING = 500;
/** A gap of more milliseconds than this is closed at once, by a jump or a stall. */
const MAX_GAP = 150;
const LONGEST_FRAME = 250;

/**
 * Keeps a client just far enough ahead that each input reaches the server before its tick.
 *
 * The server says at which tick a message with a given stamp arrived. That ties real time to the
 * server's ticks whatever the client's own pace, so steering by it cannot swing.
 */
export class Pacer {
  /** What to multiply the loop's scale by. */
  factor = 1;
  /** The tick to jump to before the next step, if the client is below it. */
  floor = 0;
  /** Whether to skip steps: before the first trip is known, or while far ahead. */
  isHolding = true;
  /** For each trip, the tick at which a message sent at time 0 would have arrived. */
  readonly #trips: number[] = [];
  #planned: number | undefined;
  #stamp = -1;
  #frame: number;
  #lastTrip = Infinity;
  readonly #lead: InputLead;

  /** @param spare - How many ticks early an input should arrive. By default that adapts, up to `maxDelay`. */
  constructor(
    private readonly step: number,
    private readonly spare: number | undefined,
    maxDelay: number,
  ) {
    this.#frame = step;
    this.#lead = new InputLead(step, maxDelay / step);
  }

  /** The room's tick when a message that is sent at that time arrives, or 0 until that is known. */
  arrivalTick(time: number): number {
    return this.#planned === undefined ? 0 : this.#planned + time / this.step;
  }

  measure(stamp: number, arrival: number): void {
    if (stamp <= this.#stamp) return;
    this.#stamp = stamp;
    const latest = arrival - stamp / this.step;
    this.#lead.measure(stamp, latest, this.#planned ?? latest);
    // A single very slow trip is a stall, which the lead covers. To plan for it would cause a jump.
    const isStall = (latest - this.#lastTrip) * this.step > MAX_GAP / 2;
    this.#lastTrip = latest;
    if (isStall) return;
    if (this.#trips.push(latest) > SAMPLES) this.#trips.shift();
    // No trip is quicker than the route. Two such mean that the server has lost time.
    const tooQuick = (trip: number): boolean => (this.#planned! - trip) * this.step > MAX_GAP;
    if (this.#trips.slice(-2).every(tooQuick)) this.#trips.splice(0, this.#trips.length - 2);
    const slowestFirst = [...this.#trips].sort((a, b) => b - a);
    this.#planned = slowestFirst[Math.floor(SLOW_SHARE * slowestFirst.length)];
  }

  /**
   * @param position - The latest input's tick, plus the frame's alpha.
   * @param batchDelay - How many milliseconds an input may wait for its message, besides its frame.
   */
  steer(time: number, delta: number, position: number, batchDelay: number): void {
    // An input waits for the end of its frame, so slow frames need a longer lead.
    this.#frame += (Math.min(delta, LONGEST_FRAME) - this.#frame) / 8;
    if (this.#planned === undefined) return;
    this.#lead.advance(Math.min(delta, LONGEST_FRAME));
    const goal =
      this.arrivalTick(time + this.#frame + batchDelay) + 1 + (this.spare ?? this.#lead.ticks);
    const gap = (goal - position) * this.step;
    const limit = Math.max(MAX_GAP, 2 * this.step);

    this.floor = gap > limit ? Math.floor(goal) : 0;
    this.isHolding = gap < (this.isHolding ? -this.step : -limit);
    const isEased = !this.floor && !this.isHolding;
    this.factor = isEased ? 1 + Math.min(Math.max(gap / SETTLING, -MAX_PULL), MAX_PULL) : 1;
  }
}
