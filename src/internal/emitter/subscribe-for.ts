import type { Observable, Subscriber } from 'rxjs';

/**
 * Subscribes to one of an operator's sources, for as long as the operator's own subscriber is open.
 * The source's error goes to that subscriber, and so does whatever `next` throws.
 *
 *     new Observable((subscriber) => {
 *       subscribeFor(subscriber, frames, draw);
 *       subscribeFor(subscriber, states, keep, noop);
 *     });
 *
 * @param complete - What the source's completion does. By default it completes the subscriber.
 */
export function subscribeFor<T>(
  subscriber: Subscriber<never>,
  source: Observable<T>,
  next: (value: T) => void,
  complete: () => void = () => subscriber.complete(),
): void {
  if (subscriber.closed) return;
  const error = (cause: unknown): void => subscriber.error(cause);
  const tryNext = (value: T): void => {
    try {
      next(value);
    } catch (cause) {
      error(cause);
    }
  };
  subscriber.add(source.subscribe({ next: tryNext, error, complete }));
}
