import { tryOrReport } from './report';

/** Runs jobs one at a time. A job that arrives during another waits for its end. */
export class ReentrancyQueue {
  /** A hot caller can do without a closure: set this, do the work, then call `finish`. */
  busy = false;
  readonly #waiting: (() => void)[] = [];

  run(job: () => void): void {
    this.#waiting.push(job);
    if (this.busy) return;
    this.busy = true;
    this.finish();
  }

  finish(): void {
    while (this.#waiting.length) this.#waiting.splice(0).forEach(tryOrReport);
    this.busy = false;
  }
}
