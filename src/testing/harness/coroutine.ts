/**
 * A coroutine, which yields each promise that it has to wait for and gets the promise's value back.
 */
export type Coroutine<T> = Generator<PromiseLike<unknown>, T, unknown>;

/**
 * Runs a coroutine to its end. The result is a promise only if the coroutine had to wait, so one
 * implementation serves both a synchronous game and a game whose set-up is async.
 */
export function runCoroutine<T>(coroutine: Coroutine<T>): T | Promise<T> {
  const resume = (step: IteratorResult<PromiseLike<unknown>, T>): T | Promise<T> => {
    if (step.done) return step.value;
    return Promise.resolve(step.value).then(
      (value) => resume(coroutine.next(value)),
      (error: unknown) => resume(coroutine.throw(error)),
    );
  };
  return resume(coroutine.next());
}
