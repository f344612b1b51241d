import { config, Observable } from 'rxjs';

/**
 * Runs `action`, and then throws what it threw or left unhandled in a stream. RxJS normally reports
 * such an error from a timeout, when it is too late to fail a test or a tick. In RxJS's synchronous
 * mode, the outermost `subscribe` throws the error instead.
 */
export function throwUnhandled(action: () => void): void {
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
