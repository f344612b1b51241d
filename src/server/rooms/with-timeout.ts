/**
 * Settles as `result` does, or rejects once that has taken too long.
 *
 * @param options.keepsProcess - Whether the wait alone keeps the process running.
 */
export function withTimeout<T>(
  result: PromiseLike<T>,
  timeoutMs: number,
  { keepsProcess = true } = {},
): Promise<T> {
  return new Promise<T>((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`no answer in ${timeoutMs} ms`)), timeoutMs);
    if (!keepsProcess) timer.unref();
    void Promise.resolve(result)
      .then(resolve, reject)
      .then(() => clearTimeout(timer));
  });
}
