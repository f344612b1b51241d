import { maxSliceMs } from '../protocol';

/**
 * A last wait after the timeout. If this thread was blocked, the worker's answer may be queued
 * behind the timer, and this wait lets it in.
 */
const GRACE_MS = 10;

/**
 * Times one wait at a time for a worker's answer. The watchdog waits in slices, and a slice that
 * ends late counts only as its own length, so a suspended process does not use the timeout up.
 */
export class Watchdog {
  #timer: ReturnType<typeof setTimeout> | undefined;

  set(delay: number, onTimeout: () => void): void {
    this.clear();
    if (delay === Infinity) return;
    const wait = (left: number): void => {
      const slice = Math.min(left, maxSliceMs(delay));
      this.#timer =
        left > 0 ? setTimeout(() => wait(left - slice), slice) : setTimeout(onTimeout, GRACE_MS);
    };
    wait(delay);
  }

  clear(): void {
    clearTimeout(this.#timer);
  }
}
