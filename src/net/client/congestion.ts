/** Trips that stay this much above the quickest, for this long, show a queue and not a stall. */
const QUEUE_DELAY_MS = 150;
const QUEUE_DURATION_MS = 300;
/** How long a link counts as narrow after its first queue. Each relapse doubles that. */
const FIRST_NARROW_MS = 30_000;
/** The bytes of input messages that may be under way on a narrow link. */
const WINDOW_BYTES = 512;

/**
 * Finds out whether a client's uplink is too narrow for its inputs, and is then their send window.
 * It goes by one-way trips, since a round trip would also show a queue on the way down.
 *
 *     trip, in ms   30  31  280  30  90  190  260  330  200  40  30
 *     isNarrow      no      no                     yes
 */
export class Congestion {
  isNarrow = false;
  #quickestTrip = Infinity;
  /** When the first of the present run of slow messages arrived. */
  #slowSince: number | undefined;
  #narrowUntil = -Infinity;
  #narrowDuration = FIRST_NARROW_MS;
  /** The messages that were sent after the latest one that is known to have arrived. */
  #inFlight: { readonly sentAt: number; readonly bytes: number }[] = [];

  /** Whether another message with inputs may go, whatever its size. */
  get isOpen(): boolean {
    if (!this.isNarrow) return true;
    return this.#inFlight.reduce((sum, { bytes }) => sum + bytes, 0) < WINDOW_BYTES;
  }

  add(sentAt: number, bytes: number): void {
    this.#inFlight.push({ sentAt, bytes });
  }

  /** Notes that a message has arrived. Each time is in milliseconds, on its own end's clock. */
  acknowledge(sentAt: number, arrivedAt: number): void {
    this.#inFlight = this.#inFlight.filter((each) => each.sentAt > sentAt);
    const trip = arrivedAt - sentAt;
    this.#quickestTrip = Math.min(this.#quickestTrip, trip);
    if (trip <= this.#quickestTrip + QUEUE_DELAY_MS) this.#slowSince = undefined;
    else {
      this.#slowSince ??= arrivedAt;
      if (arrivedAt - this.#slowSince >= QUEUE_DURATION_MS) this.#noteQueue(trip, arrivedAt);
    }
    this.isNarrow = arrivedAt < this.#narrowUntil;
  }

  #noteQueue(trip: number, now: number): void {
    // The route may only have become longer. A queue drains, and the quickest trip falls with it.
    this.#quickestTrip = trip;
    if (this.isNarrow) return;
    this.#narrowUntil = now + this.#narrowDuration;
    this.#narrowDuration *= 2;
  }
}
