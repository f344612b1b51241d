import { reportUnhandledError, tryOrReport } from './report';

/**
 * Runs jobs one at a time: a job that arrives during another waits for its end. A job's error is
 * reported, and does not stop the rest. A job can take an argument, so that a caller on a hot path
 * needs no closure.
 */
export class ReentrancyQueue {
  #isBusy = false;
  readonly #waiting: (() => void)[] = [];

  /** Runs a job at once, or after the job that is running and those that already wait. */
  run<Argument = void>(job: (argument: Argument) => void, argument?: Argument): void {
    if (this.#isBusy) this.#waiting.push(job.bind(undefined, argument as Argument));
    else this.deferDuring(job, argument);
  }

  /** Runs a job at once. Inside another job it is part of that one. */
  runNow(job: () => void): void {
    if (this.#isBusy) job();
    else this.deferDuring(job);
  }

  /** Runs a job at once, even inside another, and then every job that is waiting. */
  deferDuring<Argument = void>(job: (argument: Argument) => void, argument?: Argument): void {
    const wasBusy = this.#isBusy;
    this.#isBusy = true;
    try {
      job(argument as Argument);
    } catch (error) {
      reportUnhandledError(error);
    }
    while (this.#waiting.length) this.#waiting.splice(0).forEach(tryOrReport);
    this.#isBusy = wasBusy;
  }

  /** Runs an action in its turn, but not as a job: the jobs that it starts do not wait for it. */
  runBetweenJobs(action: () => void): void {
    if (!this.#isBusy) return action();
    this.#waiting.push(() => {
      this.#isBusy = false;
      tryOrReport(action);
      this.#isBusy = true;
    });
  }
}
