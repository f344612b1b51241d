import { sliceOf } from '../protocol';

/** If this thread was blocked, the answer may be waiting behind the timer. This wait lets it in. */
const LAST_CALL_MS = 10;

/**
 * One timeout at a time, for an answer from a worker. It waits in slices, and a slice that ends late
 * counts only as its own length, so a suspended process does not use the timeout up.
 */
export class Alarm {
  #timer: ReturnType<typeof setTimeout> | undefined;

  set(delay: number, ring: () => void): void {
    this.clear();
    if (delay === Infinity) return;
    const wait = (left: number): void => {
      const slice = Math.min(left, sliceOf(delay));
      this.#timer =
        left > 0 ? setTimeout(() => wait(left - slice), slice) : setTimeout(ring, LAST_CALL_MS);
    };
    wait(delay);
  }

  clear(): void {
    clearTimeout(this.#timer);
  }
}
