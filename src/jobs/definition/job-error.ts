/** The queue had no room; time ran out; or the worker ended, or never started. */
export type JobFault = 'full' | 'timeout' | 'died';

/** A job could not be run to its end. What a job itself throws arrives as that error instead. */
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
