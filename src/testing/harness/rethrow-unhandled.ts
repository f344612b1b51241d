import { config, Observable } from 'rxjs';

/**
 * Runs `action`, and then throws what it threw or left uncaught in a stream. RxJS normally reports
 * those from a timeout, by when a test has passed. Its synchronous mode instead has the outermost
 * `subscribe` throw them.
 */
export function trap(action: () => void): void {
  const mode = config.useDeprecatedSynchronousErrorHandling;
  config.useDeprecatedSynchronousErrorHandling = true;
  try {
    new Observable(() => {
      action();
    })
      .subscribe()
      .unsubscribe();
  } finally {
    config.useDeprecatedSynchronousErrorHandling = mode;
  }
}
