/** How many seconds' worth may be spent at once, since traffic comes in a burst after a stall. */
const BURST_SECONDS = 5;

/** A leaky bucket, which limits the rate of messages, bytes or any other amount. */
export class RateLimiter {
  /** The amount that has been spent, and has not yet drained away. */
  #level = 0;
  #spentAt = 0;

  /** @param perSecond - The amount that drains away in a second. It may be changed at any time. */
  constructor(public perSecond: number) {}

  /**
   * Counts an amount, and returns whether the total is still within the limit.
   *
   * @param now - The time in milliseconds. A clock that steps back drains nothing.
   */
  spend(amount: number, now: number): boolean {
    const drained = now > this.#spentAt ? ((now - this.#spentAt) * this.perSecond) / 1000 : 0;
    this.#spentAt = now;
    this.#level = Math.max(this.#level - drained, 0) + amount;
    return this.#level <= BURST_SECONDS * this.perSecond;
  }

  /** Counts an amount only if it is within the limit, so that a refusal costs nothing. */
  trySpend(amount: number, now: number): boolean {
    if (this.spend(amount, now)) return true;
    this.#level -= amount;
    return false;
  }
}
