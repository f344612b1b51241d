/** Runs jobs one at a time. A job that arrives during another waits for its end. */
export class Serial {
  #busy = false;
  #waiting: (() => void)[] = [];

  get busy(): boolean {
    return this.#busy;
  }

  /** `job` must not throw. Its argument is separate, so that hot callers need no closure. */
  run<T>(job: (argument: T) => void, argument: T): void {
    if (this.#busy) {
      this.#waiting.push(job.bind(undefined, argument));
      return;
    }
    this.#busy = true;
    job(argument);
    while (this.#waiting.length) {
      for (const waiting of this.#waiting.splice(0)) waiting();
    }
    this.#busy = false;
  }
}
