/** Work that yields each promise that it has to wait for, and gets the promise's value back. */
export type Steps<T> = Generator<PromiseLike<unknown>, T, unknown>;

/**
 * Runs steps to their end. The result is a promise only if they had to wait, so one implementation
 * serves both a synchronous game and a game whose set-up is async.
 */
export function runSteps<T>(steps: Steps<T>): T | Promise<T> {
  const resume = (step: IteratorResult<PromiseLike<unknown>, T>): T | Promise<T> => {
    if (step.done) return step.value;
    return Promise.resolve(step.value).then(
      (value) => resume(steps.next(value)),
      (error: unknown) => resume(steps.throw(error)),
    );
  };
  return resume(steps.next());
}

export function isPromiseLike(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === 'function';
}
