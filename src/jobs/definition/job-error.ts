/**
 * Why a job could not run: the queue had no room ('full'), time ran out ('timeout'), or the worker
 * ended or never started ('died').
 */
export type JobFault = 'full' | 'timeout' | 'died';

/** The pool could not run a job to its end. An error that a job throws is not wrapped in this. */
export class JobError extends Error {
  override readonly name = 'JobError';

  constructor(
    readonly fault: JobFault,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}
