import { config } from 'rxjs';
import { onTestFinished } from 'vitest';

/** Catches what RxJS reports as uncaught during this test. Await the result to read it. */
export function collectUncaught() {
  const errors: unknown[] = [];
  config.onUnhandledError = (error) => errors.push(error);
  onTestFinished(() => {
    config.onUnhandledError = null;
  });
  // RxJS reports from a zero timeout, and this one queues behind those.
  return () => new Promise<unknown[]>((resolve) => setTimeout(() => resolve(errors)));
}
