/** The window's bounds. Its first size takes a quarter of a second on a 256 kbit/s link. */
const MIN_BYTES = 2 ** 11;
const FIRST_BYTES = 2 ** 13;
const MAX_BYTES = 2 ** 22;
/** The most messages in flight, so that they fit the inbox of a client that gets no frames. */
const MAX_MESSAGES = 512;
/** Round trips that stay this much above the shortest, for this long, show a queue and not jitter. */
const QUEUE_DELAY_MS = 75;
const QUEUE_DURATION_MS = 200;
/** A queue that outlasts this many cuts may be a longer route. The window then drains to find out. */
const MAX_CUTS = 3;

interface InFlight {
  readonly serial: number;
  readonly bytes: number;
  readonly sentAt: number;
  /** Whether nothing was in flight before it, so that it cannot have waited in a queue of ours. */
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
  size = FIRST_BYTES;
  readonly #inFlight: InFlight[] = [];
  #bytes = 0;
  #serial = 0;
  /** The round trip without a queue. */
  #baseRoundTrip = Infinity;
  /** Whether the link's bandwidth has been met. Until then the window doubles in each round trip. */
  #hasMetLimit = false;
  /** Since when round trips have been long, and the bytes that were acknowledged meanwhile. */
  #queue: { readonly since: number; bytes: number } | undefined;
  #cuts = 0;

  get isEmpty(): boolean {
    return !this.#inFlight.length;
  }

  /** Whether another message may go, whatever its size. */
  get isOpen(): boolean {
    if (this.isEmpty) return true;
    return this.#cuts < MAX_CUTS && this.#bytes < this.size && this.#inFlight.length < MAX_MESSAGES;
  }

  /** The serial for the next message. One that is not then passed to `add` is not counted. */
  nextSerial(): number {
    return ++this.#serial;
  }

  add(serial: number, bytes: number, now: number): void {
    this.#inFlight.push({ serial, bytes, sentAt: now, isAlone: this.isEmpty });
    this.#bytes += bytes;
  }

  /**
   * Notes that a message has arrived. Earlier ones have then arrived too, or are lost.
   *
   * @param held - How long the receiver waited before it said so.
   */
  acknowledge(serial: number, held: number, now: number): void {
    const before = this.#bytes;
    let newest: InFlight | undefined;
    while (this.#inFlight[0] && this.#inFlight[0].serial <= serial) {
      newest = this.#inFlight.shift()!;
      this.#bytes -= newest.bytes;
    }
    if (newest?.serial !== serial) return;

    const roundTrip = Math.max(now - newest.sentAt - held, 0);
    const isLong = roundTrip > this.#baseRoundTrip + QUEUE_DELAY_MS;
    if (isLong && !newest.isAlone) return this.#noteQueue(before - this.#bytes, now);
    // The route itself has become longer, so the cuts that it caused said nothing of its bandwidth.
    if (isLong) this.#hasMetLimit = false;
    this.#baseRoundTrip = newest.isAlone ? roundTrip : Math.min(this.#baseRoundTrip, roundTrip);
    this.#queue = undefined;
    this.#cuts = 0;
    this.#grow(before, before - this.#bytes);
  }

  /** The window stays well above what is in use, so that a stall does not hold snapshots back. */
  #grow(inUse: number, acknowledged: number): void {
    if (4 * inUse < this.size) return;
    this.size = Math.min(this.size + acknowledged / (this.#hasMetLimit ? 8 : 1), MAX_BYTES);
  }

  #noteQueue(acknowledged: number, now: number): void {
    const queue = this.#queue;
    if (!queue) return void (this.#queue = { since: now, bytes: 0 });
    queue.bytes += acknowledged;
    if (now - queue.since < QUEUE_DURATION_MS) return;
    const bandwidth = queue.bytes / (now - queue.since);
    const fitting = bandwidth * (this.#baseRoundTrip + QUEUE_DELAY_MS / 2);
    this.size = Math.max(Math.min(fitting, this.size), MIN_BYTES);
    this.#hasMetLimit = true;
    this.#queue = { since: now, bytes: 0 };
    this.#cuts++;
  }
}
