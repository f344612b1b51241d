import { Observable, type Subscriber, type TeardownLogic } from 'rxjs';
import { type Audience, join, tell } from './audience';

/** How something ended: cleanly, or with an error. */
export type Ending = { readonly error?: unknown };

export const COMPLETED: Ending = {};

/** Streams that end together. Unlike a parent `Subscription`, it lets go in constant time. */
export class Lifetime {
  /** Once this is set, newcomers end at once. `close` ends the others. */
  ending: Ending | undefined;
  readonly #audience: Audience<unknown> = new Set();

  readonly #finish = (subscriber: Subscriber<unknown>): void =>
    this.ending === COMPLETED ? subscriber.complete() : subscriber.error(this.ending!.error);

  /** A stream that `connect` feeds until the end. */
  stream<T>(connect: (subscriber: Subscriber<T>) => TeardownLogic): Observable<T> {
    return new Observable((subscriber) => {
      if (this.ending) return this.#finish(subscriber);
      join(this.#audience, subscriber);
      return connect(subscriber);
    });
  }

  /** Passes `ending` to every subscriber, and tells whether there were any. */
  close(): boolean {
    const heard = this.#audience.size > 0;
    tell(this.#audience, this.#finish);
    return heard;
  }
}
