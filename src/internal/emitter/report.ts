import { Observable } from 'rxjs';

/** Reports an error the way RxJS does: as uncaught, or to `config.onUnhandledError`. */
export function reportUnhandledError(error: unknown): void {
  new Observable((subscriber) => subscriber.error(error)).subscribe();
}

/** Runs code that may reach a user's, so that what it throws cannot stop the caller. */
export function tryOrReport(action: () => void): void {
  try {
    action();
  } catch (error) {
    reportUnhandledError(error);
  }
}
