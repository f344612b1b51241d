import { pastLimit } from '../../net/transport';

/** How many seconds' worth may come at once, as with `messageRate`. */
const BURST = 5;

/** Holds one socket to `limits.byteRate`. */
export class ByteBudget {
  /** The bytes that time has not yet paid for. */
  #debt = 0;
  #spentAt = 0;

  constructor(private readonly byteRate: number) {}

  /** Throws a `NetError` past the limit. */
  spend(bytes: number, now: number): void {
    const { byteRate } = this;
    const paid = now > this.#spentAt ? ((now - this.#spentAt) * byteRate) / 1000 : 0;
    this.#spentAt = now;
    this.#debt = Math.max(this.#debt - paid, 0) + bytes;
    if (this.#debt <= BURST * byteRate) return;
    throw pastLimit('too many bytes came in a second', 'byteRate', byteRate);
  }
}
