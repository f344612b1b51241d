/** The share of a link's bandwidth that is used once its queue has gone. */
const STEADY_SHARE = 0.9;
/** A queue is drained in about this time, but with no less than this share of the bandwidth in use. */
const DRAIN_MS = 1000;
const MIN_SHARE = 0.6;
/** Without a queue, the rate doubles in this time. It grows slowly at first, and then ever faster. */
const DOUBLING_MS = 6000;
/** How far a sender may run ahead of its rate, and the longest that one message holds it back. */
const MAX_LEAD_MS = 50;
const MAX_WAIT_MS = 250;

/**
 * Spaces messages evenly on a link so narrow that even the smallest `SendWindow` holds a long queue.
 * It holds nothing back until a queue has shown the link's bandwidth.
 */
export class Pacer {
  /** In bytes per millisecond. */
  #bandwidth = Infinity;
  #share = STEADY_SHARE;
  /** Since when the link has had no queue. */
  #clearSince: number | undefined;
  /** When the messages sent so far will have left, at the present rate. */
  #idleAt = -Infinity;

  /** Whether the sender is ahead of its rate. Smaller messages would then keep it from waiting. */
  isAhead(now: number): boolean {
    return this.#idleAt > now;
  }

  isOpen(now: number): boolean {
    return this.#idleAt <= now + MAX_LEAD_MS;
  }

  add(bytes: number, now: number): void {
    const growth = 1 + (Math.max(now - (this.#clearSince ?? now), 0) / DOUBLING_MS) ** 3;
    const durationMs = bytes / (this.#bandwidth * this.#share * growth);
    this.#idleAt = Math.min(Math.max(this.#idleAt, now) + durationMs, now + MAX_WAIT_MS);
  }

  /** Slows down for a queue of that many milliseconds, which has moved at that bandwidth. */
  noteQueue(bandwidth: number, delayMs: number): void {
    this.#bandwidth = bandwidth;
    this.#share = Math.max(STEADY_SHARE - delayMs / DRAIN_MS, MIN_SHARE);
    this.#clearSince = undefined;
  }

  noteNoQueue(now: number): void {
    this.#share = STEADY_SHARE;
    this.#clearSince ??= now;
  }

  /** Forgets the bandwidth. */
  reset(): void {
    this.#bandwidth = Infinity;
  }
}
