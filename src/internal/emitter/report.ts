import { Observable } from 'rxjs';

/** Reports an error the way RxJS does: as uncaught, or to `config.onUnhandledError`. */
export function reportUnhandledError(error: unknown): void {
  new Observable((subscriber) => subscriber.error(error)).subscribe();
}

/** Runs an action that may reach a user's code, and reports its error instead of throwing it. */
export function tryOrReport(action: () => void): void {
  try {
    action();
  } catch (error) {
    reportUnhandledError(error);
  }
}

/** Runs `action` for each item that is listed now. An error for one item does not stop the rest. */
export function forEachOrReport<T>(items: Iterable<T>, action: (item: T) => void): void {
  for (const item of Array.from(items)) tryOrReport(() => action(item));
}
