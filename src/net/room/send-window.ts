import type { Pacer } from './pacer';

/** The window's bounds. The initial window takes a quarter of a second on a 256 kbit/s link. */
const MIN_WINDOW_BYTES = 2 ** 11;
const INITIAL_WINDOW_BYTES = 2 ** 13;
const MAX_WINDOW_BYTES = 2 ** 22;
/** The most messages in flight, so that they fit the inbox of a client that gets no frames. */
const MAX_MESSAGES_IN_FLIGHT = 512;
/**
 * Round trips that stay this much above the shortest, for this long, show a queue and not jitter.
 */
const QUEUE_DELAY_MS = 75;
const QUEUE_DURATION_MS = 200;
/**
 * A queue that outlasts this many cuts may be a longer route. The window then drains to find out.
 */
const MAX_CUTS = 3;

interface SentMessage {
  readonly serial: number;
  readonly bytes: number;
  readonly sentAt: number;
  /** Whether the window was empty before this message, which then met no queue of our making. */
  readonly isAlone: boolean;
}

/**
 * Keeps a sender within what its link carries, by limiting the bytes that are not yet acknowledged.
 *
 * A socket's `buffered` cannot do that, since the queue builds in the system and in routers. But a
 * queue shows in the round trip. While there is none the window grows. When one stands, the link is
 * full, so the rate of acknowledgements is its bandwidth, and the window is cut to match.
 *
 *     round trip   50  52  51  90  140  190  200  110  55  51
 *     window       grows       holds         cut  holds    grows slowly
 */
export class SendWindow {
  /** How many bytes may be in flight. */
  size = INITIAL_WINDOW_BYTES;
  readonly #inFlight: SentMessage[] = [];
  #bytesInFlight = 0;
  #serial = 0;
  /** The round trip without a queue. */
  #baseRoundTrip = Infinity;
  /**
   * Whether the link's bandwidth has been met. Until then the window doubles in each round trip.
   */
  #isPastSlowStart = false;
  /** Since when round trips have been long, and the bytes that were acknowledged meanwhile. */
  #queue: { readonly since: number; readonly roundTrip: number; bytes: number } | undefined;
  /** How many times the present queue has cut the window. */
  #cuts = 0;
  /** The bytes that have arrived without a queue. The first round trip has no other to compare with. */
  #provenBytes = 0;

  /** @param pacer - Is told the bandwidth of a link for which the smallest window is too large. */
  constructor(private readonly pacer?: Pacer) {}

  get isEmpty(): boolean {
    return !this.#inFlight.length;
  }

  /** Whether the latest round trip was long. */
  get hasQueue(): boolean {
    return this.#queue !== undefined;
  }

  /** Whether a queue has stood on the link for long enough to cut the window. */
  get isCongested(): boolean {
    return this.#cuts > 0;
  }

  /**
   * Whether a new link has as much in flight as it has shown that it can carry. The initial window
   * is a guess, which would take a narrow link seconds to drain.
   */
  get awaitsProof(): boolean {
    return this.#bytesInFlight >= MIN_WINDOW_BYTES + this.#provenBytes;
  }

  /** Whether another message may go, whatever its size. */
  get isOpen(): boolean {
    if (this.isEmpty) return true;
    return (
      this.#cuts < MAX_CUTS &&
      this.#bytesInFlight < this.size &&
      this.#inFlight.length < MAX_MESSAGES_IN_FLIGHT
    );
  }

  /** Returns the serial for the next message. A message counts only once it is passed to `add`. */
  nextSerial(): number {
    return ++this.#serial;
  }

  add(serial: number, bytes: number, now: number): void {
    this.#inFlight.push({ serial, bytes, sentAt: now, isAlone: this.isEmpty });
    this.#bytesInFlight += bytes;
  }

  /**
   * Notes that a message has arrived. Earlier messages have then arrived too, or are lost.
   *
   * @param held - How many milliseconds the receiver waited before it acknowledged.
   */
  acknowledge(serial: number, held: number, now: number): void {
    const before = this.#bytesInFlight;
    let newest: SentMessage | undefined;
    while (this.#inFlight[0] && this.#inFlight[0].serial <= serial) {
      newest = this.#inFlight.shift()!;
      this.#bytesInFlight -= newest.bytes;
    }
    if (newest?.serial !== serial) {
      // A probe has no round trip, but the bytes before it count towards the pacer's bandwidth.
      if (this.pacer && this.#queue) this.#queue.bytes += before - this.#bytesInFlight;
      return;
    }

    const roundTrip = Math.max(now - newest.sentAt - held, 0);
    const isLong = roundTrip > this.#baseRoundTrip + QUEUE_DELAY_MS;
    if (isLong && !newest.isAlone)
      return this.#noteQueue(
        before - this.#bytesInFlight,
        roundTrip,
        this.pacer ? now - held : now,
      );
    // The route itself has become longer, so the cuts that it caused said nothing of its bandwidth.
    if (isLong) this.#isPastSlowStart = false;
    if (isLong && this.#cuts) this.pacer?.reset();
    if (this.#baseRoundTrip < Infinity) this.#provenBytes += before - this.#bytesInFlight;
    // A round trip that is the shortest yet shows that a queue is still draining.
    if (roundTrip >= this.#baseRoundTrip) this.pacer?.noteNoQueue(now);
    this.#baseRoundTrip = newest.isAlone ? roundTrip : Math.min(this.#baseRoundTrip, roundTrip);
    this.#queue = undefined;
    this.#cuts = 0;
    this.#grow(before, before - this.#bytesInFlight);
  }

  /** The window stays well above what is in use, so that a stall does not hold snapshots back. */
  #grow(inUse: number, acknowledged: number): void {
    if (4 * inUse < this.size) return;
    this.size = Math.min(
      this.size + acknowledged / (this.#isPastSlowStart ? 8 : 1),
      MAX_WINDOW_BYTES,
    );
  }

  #noteQueue(acknowledged: number, roundTrip: number, now: number): void {
    const queue = this.#queue;
    if (!queue) return void (this.#queue = { since: now, roundTrip, bytes: 0 });
    queue.bytes += acknowledged;
    if (now - queue.since < QUEUE_DURATION_MS) return;
    const bandwidth = queue.bytes / (now - queue.since);
    const fitting = bandwidth * (this.#baseRoundTrip + QUEUE_DELAY_MS / 2);
    this.size = Math.max(Math.min(fitting, this.size), MIN_WINDOW_BYTES);
    this.#isPastSlowStart = true;
    this.#queue = { since: now, roundTrip, bytes: 0 };

    const pacer = fitting < MIN_WINDOW_BYTES ? this.pacer : undefined;
    if (pacer) pacer.noteQueue(bandwidth, roundTrip - this.#baseRoundTrip);
    else this.pacer?.reset();
    // Only a queue makes the round trip grow or shrink steadily, and the pacer drains that.
    const isQueue = pacer && Math.abs(roundTrip - queue.roundTrip) > QUEUE_DELAY_MS / 3;
    this.#cuts = isQueue ? 1 : this.#cuts + 1;
  }
}
