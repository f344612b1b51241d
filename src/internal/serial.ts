/** Runs jobs one at a time. A job that arrives during another waits for its end. */
export class Serial {
  /** A hot caller can do without a closure: set this, do the work, then call `finish`. */
  busy = false;
  readonly #waiting: (() => void)[] = [];

  /** `job` must not throw. */
  run(job: () => void): void {
    this.#waiting.push(job);
    if (this.busy) return;
    this.busy = true;
    this.finish();
  }

  finish(): void {
    while (this.#waiting.length) for (const job of this.#waiting.splice(0)) job();
    this.busy = false;
  }
}
