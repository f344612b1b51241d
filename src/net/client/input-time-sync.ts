/**
 * How many of the latest trips count, and the share of them that may be slower than planned for.
 */
const TRIP_SAMPLES = 32;
const SLOW_TRIP_SHARE = 0.1;
/** The loop runs at most this much faster or slower, and closes a gap in about this many ms. */
const MAX_SPEED_CHANGE = 0.1;
const SETTLING_MS = 500;
/** A gap of more milliseconds than this is closed at once, by a jump or a stall. */
const MAX_GAP_MS = 150;
const MAX_FRAME_MS = 250;

/**
 * Keeps a client just far enough ahead that each input reaches the server before its tick.
 *
 * The server says at which tick a message with a given stamp arrived. That ties real time to the
 * server's ticks whatever the client's own pace, so steering by it cannot swing.
 */
export class InputTimeSync {
  /** The factor on the loop's speed. */
  factor = 1;
  /** The tick to jump to before the next step, if the client is below it. */
  jumpTick = 0;
  /** Whether to skip steps: before the first trip is known, or while far ahead. */
  isHolding = true;
  /** For each trip, the tick at which a message sent at time 0 would have arrived. */
  readonly #trips: number[] = [];
  /** The trip that the client plans for. Only a few of the recent ones were slower. */
  #plannedTrip: number | undefined;
  #lastStamp = -1;
  #frameMs: number;
  #lastTrip = Infinity;
  readonly #lead: InputLead;

  /** @param spareTicks - How early an input should arrive. Undefined adapts, up to `maxDelay`. */
  constructor(
    private readonly step: number,
    private readonly spareTicks: number | undefined,
    maxDelay: number,
  ) {
    this.#frameMs = step;
    this.#lead = new InputLead(step, maxDelay / step);
  }

  /** The room's tick when a message that is sent at that time arrives, or 0 until that is known. */
  arrivalTick(time: number): number {
    return this.#plannedTrip === undefined ? 0 : this.#plannedTrip + time / this.step;
  }

  /** Notes that the message with that stamp reached the room in the tick `arrival`. */
  measure(stamp: number, arrival: number): void {
    if (stamp <= this.#lastStamp) return;
    this.#lastStamp = stamp;
    const latest = arrival - stamp / this.step;
    this.#lead.measure(stamp, latest, this.#plannedTrip ?? latest);
    // A single very slow trip is a stall, which the lead covers. To plan for it would cause a jump.
    const isStall = (latest - this.#lastTrip) * this.step > MAX_GAP_MS / 2;
    this.#lastTrip = latest;
    if (isStall) return;
    if (this.#trips.push(latest) > TRIP_SAMPLES) this.#trips.shift();
    // No trip is quicker than the route. Two trips that seem so mean that the server has lost time.
    const tooQuick = (trip: number): boolean =>
      (this.#plannedTrip! - trip) * this.step > MAX_GAP_MS;
    if (this.#trips.slice(-2).every(tooQuick)) this.#trips.splice(0, this.#trips.length - 2);
    const slowestFirst = [...this.#trips].sort((a, b) => b - a);
    this.#plannedTrip = slowestFirst[Math.floor(SLOW_TRIP_SHARE * slowestFirst.length)];
  }

  /**
   * Sets `factor`, `jumpTick` and `isHolding` at the end of a frame.
   *
   * @param position - The latest input's tick, plus the frame's alpha.
   * @param batchDelay - How many milliseconds an input may wait for its message, besides its frame.
   */
  steer(time: number, delta: number, position: number, batchDelay: number): void {
    // An input waits for the end of its frame, so slow frames need a longer lead.
    this.#frameMs += (Math.min(delta, MAX_FRAME_MS) - this.#frameMs) / 8;
    if (this.#plannedTrip === undefined) return;
    this.#lead.advance(Math.min(delta, MAX_FRAME_MS));
    const goal =
      this.arrivalTick(time + this.#frameMs + batchDelay) +
      1 +
      (this.spareTicks ?? this.#lead.ticks);
    const gap = (goal - position) * this.step;
    const limit = Math.max(MAX_GAP_MS, 2 * this.step);

    this.jumpTick = gap > limit ? Math.floor(goal) : 0;
    this.isHolding = gap < (this.isHolding ? -this.step : -limit);
    const isEased = !this.jumpTick && !this.isHolding;
    this.factor = isEased
      ? 1 + Math.min(Math.max(gap / SETTLING_MS, -MAX_SPEED_CHANGE), MAX_SPEED_CHANGE)
      : 1;
  }
}

/** How long a stall is remembered. It takes two in that time to raise the lead. */
const STALL_MEMORY_MS = 20_000;
/** Trips that stay slow for longer than this are a longer route, and not a stall. */
const MAX_STALL_MS = 1500;
/** The shares of real time at which the lead grows and shrinks. Both are too slow to be seen. */
const LEAD_GROWTH_RATE = 0.05;
const LEAD_SHRINK_RATE = 0.02;

/**
 * Adapts how many ticks early inputs should reach the server: one on a steady link. A link that
 * stalls now and then, as TCP does at each lost packet, needs enough to last through a stall.
 *
 *     trip, in ticks   5  5  17  5  5  5  16  5  5  5
 *     spare ticks      1  1  1   1  1  1  1   2  3  4 … 11
 */
class InputLead {
  ticks = 1;
  readonly #step: number;
  readonly #maxTicks: number;
  /** The slow trips under way, and the baseline trip before them. */
  #stall: { readonly baseline: number; readonly since: number; worst: number } | undefined;
  readonly #stalls: { readonly time: number; readonly ticks: number }[] = [];
  #target = 1;

  constructor(step: number, maxTicks: number) {
    this.#step = step;
    this.#maxTicks = maxTicks;
  }

  /** Takes a measured trip, and the baseline trip that the client plans for. Both are in ticks. */
  measure(time: number, trip: number, baseline: number): void {
    const stalls = this.#stalls;
    const stall = this.#stall;
    if (!stall) {
      if (trip > baseline + 1) this.#stall = { baseline, since: time, worst: trip };
    } else if (trip <= stall.baseline + 1) {
      stalls.push({ time, ticks: stall.worst - stall.baseline });
      this.#stall = undefined;
    } else if (time - stall.since > MAX_STALL_MS) this.#stall = undefined;
    else stall.worst = Math.max(stall.worst, trip);

    while (stalls[0] && stalls[0].time < time - STALL_MEMORY_MS) stalls.shift();
    const secondWorst = stalls.map(({ ticks }) => ticks).sort((a, b) => b - a)[1] ?? 0;
    this.#target = Math.max(Math.min(secondWorst, this.#maxTicks), 1);
  }

  advance(delta: number): void {
    const passed = delta / this.#step;
    const gap = this.#target - this.ticks;
    this.ticks += Math.min(Math.max(gap, -LEAD_SHRINK_RATE * passed), LEAD_GROWTH_RATE * passed);
  }
}
