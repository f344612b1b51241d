import { Observable, type Subscriber, type TeardownLogic } from 'rxjs';
import { guard } from './report';

/** How something ended: cleanly, or with an error. */
export type Ending =
  { readonly failed: false } | { readonly failed: true; readonly error: unknown };

export const COMPLETED: Ending = { failed: false };

/** Streams that end together. Unlike a parent `Subscription`, it lets go in constant time. */
export class Lifetime {
  /** Once this is set, newcomers end at once. `close` ends the others. */
  ending: Ending | undefined;
  #subscribers: Set<Subscriber<unknown>> | undefined;

  /** A stream that `connect` feeds until the end. */
  stream<T>(connect: (subscriber: Subscriber<T>) => TeardownLogic): Observable<T> {
    return new Observable((subscriber) => {
      if (this.ending) return this.#finish(subscriber);
      const subscribers = (this.#subscribers ??= new Set()).add(subscriber);
      subscriber.add(() => subscribers.delete(subscriber));
      return connect(subscriber);
    });
  }

  /** Passes `ending` to every subscriber, and tells whether there were any. */
  close(): boolean {
    const subscribers = [...(this.#subscribers ?? [])];
    for (const subscriber of subscribers) guard(() => this.#finish(subscriber));
    return subscribers.length > 0;
  }

  #finish(subscriber: Subscriber<unknown>): void {
    if (this.ending?.failed) subscriber.error(this.ending.error);
    else subscriber.complete();
  }
}
