import { Observable } from 'rxjs';

/** Reports an error the way RxJS does: as uncaught, or to `config.onUnhandledError`. */
export function report(error: unknown): void {
  new Observable((subscriber) => subscriber.error(error)).subscribe();
}

/** Runs code that may reach a user's, so that what it throws cannot stop the caller. */
export function guard(action: () => void): void {
  try {
    action();
  } catch (error) {
    report(error);
  }
}
