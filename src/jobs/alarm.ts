/** The longest delay that `setTimeout` keeps to. */
const MAX_DELAY = 2 ** 31 - 1;

/** One timeout at a time, for an answer from a worker. */
export class Alarm {
  #timer: ReturnType<typeof setTimeout> | undefined;

  set(delay: number, ring: () => void): void {
    this.clear();
    if (delay > MAX_DELAY) return;
    // If this thread was blocked, the answer may be waiting behind the timer. A second lets it in.
    this.#timer = setTimeout(() => (this.#timer = setTimeout(ring, 10)), delay);
  }

  clear(): void {
    clearTimeout(this.#timer);
  }
}
