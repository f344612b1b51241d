import { EMPTY, fromEvent, map, merge, Observable } from 'rxjs';

/** The part of Node's `process` that is used here. */
interface ProcessLike {
  on(name: 'uncaughtExceptionMonitor', listener: (error: unknown) => void): void;
  off(name: 'uncaughtExceptionMonitor', listener: (error: unknown) => void): void;
}

/** The errors that nothing catches in this page, worker or process. They stay uncaught. */
export function uncaughtErrors(): Observable<unknown> {
  if ('addEventListener' in globalThis) {
    return merge(
      fromEvent<ErrorEvent>(globalThis, 'error').pipe(
        map((event): unknown => event.error ?? event.message),
      ),
      fromEvent<PromiseRejectionEvent>(globalThis, 'unhandledrejection').pipe(
        map((event): unknown => event.reason),
      ),
    );
  }
  const { process } = globalThis as { process?: ProcessLike };
  if (!process) return EMPTY;
  return new Observable((subscriber) => {
    const listener = (error: unknown): void => subscriber.next(error);
    process.on('uncaughtExceptionMonitor', listener);
    return () => process.off('uncaughtExceptionMonitor', listener);
  });
}
