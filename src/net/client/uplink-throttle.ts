/**
 * Trips that stay this much above the base trip, for this long, are a rise and not jitter or a
 * stall.
 */
const RISE_MS = 75;
const RISE_DURATION_MS = 150;
/** Two rises within this time, with no fall between them, show a growing queue. */
const RISE_MEMORY_MS = 5000;
/** How much each further rise adds to the throttle. */
const THROTTLE_STEP = 0.3;
/** The time in which a full throttle falls back to 0. */
const RECOVERY_MS = 20_000;
/** The bytes of input messages that may be in flight at full throttle. */
const WINDOW_BYTES = 512;

/**
 * Decides how far a client must throttle its input messages to fit its uplink, and is their send
 * window. It goes by one-way trips, since a round trip would also show a queue on the way down.
 *
 * A latency spike, a longer route or a stopped clock raises the trip once. Only a queue raises it
 * again and again. The throttle then eases off gradually, so a link that is still narrow is
 * overfilled only slightly before the next rise shows that.
 *
 *     trip, in ms   30  230  230  30  120  210  300  150  30   30   120  30
 *     throttle      0   0    0    0   0    1    1    0.9  0.7  0.5  0.8  0.7
 */
export class UplinkThrottle {
  /** The throttle: from 0, for a message in every frame, to 1, for the fewest messages. */
  level = 0;
  /** The quickest trip since the latest rise. */
  #baseTrip = Infinity;
  /** The present run of slow trips: when its first message arrived, and its quickest trip. */
  #slowRun: { readonly since: number; quickest: number } | undefined;
  /** The latest rise, until trips fall back to the base that it started from. */
  #rise: { readonly at: number; readonly from: number } | undefined;
  #lastSentAt = 0;
  /** The messages that were sent after the latest one that is known to have arrived. */
  #inFlight: { readonly sentAt: number; readonly bytes: number }[] = [];

  /** Whether another message with inputs may go, whatever its size. */
  get isOpen(): boolean {
    if (!this.level) return true;
    return this.#inFlight.reduce((sum, { bytes }) => sum + bytes, 0) < WINDOW_BYTES / this.level;
  }

  add(sentAt: number, bytes: number): void {
    this.#inFlight.push({ sentAt, bytes });
  }

  /** Notes that a message has arrived. Each time is in milliseconds, on its own end's clock. */
  acknowledge(sentAt: number, arrivedAt: number): void {
    if (sentAt <= this.#lastSentAt) return;
    // An outage says nothing about bandwidth, so a gap between messages counts only in part.
    const elapsed = Math.min(sentAt - this.#lastSentAt, RISE_DURATION_MS);
    this.level = Math.max(this.level - elapsed / RECOVERY_MS, 0);
    this.#lastSentAt = sentAt;
    this.#inFlight = this.#inFlight.filter((each) => each.sentAt > sentAt);

    const trip = arrivedAt - sentAt;
    this.#baseTrip = Math.min(this.#baseTrip, trip);
    if (this.#rise && trip <= this.#rise.from + RISE_MS) this.#rise = undefined;
    if (trip <= this.#baseTrip + RISE_MS) return void (this.#slowRun = undefined);

    const run = (this.#slowRun ??= { since: arrivedAt, quickest: trip });
    run.quickest = Math.min(run.quickest, trip);
    if (arrivedAt - run.since >= RISE_DURATION_MS) this.#noteRise(run.quickest, arrivedAt);
  }

  #noteRise(baseTrip: number, now: number): void {
    if (this.#rise && now - this.#rise.at <= RISE_MEMORY_MS) this.level = 1;
    else if (this.level) this.level = Math.min(this.level + THROTTLE_STEP, 1);
    this.#rise = { at: now, from: this.#baseTrip };
    this.#baseTrip = baseTrip;
    this.#slowRun = undefined;
  }
}
