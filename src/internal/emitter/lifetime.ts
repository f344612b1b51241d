import { Observable, type Subscriber, type TeardownLogic } from 'rxjs';
import { type Audience, join, forEachOrReport } from './audience';

/** How something ended: cleanly, or with an error. */
export type CloseReason = { readonly error?: unknown };

export const COMPLETED: CloseReason = {};

/** Streams that end together. Unlike a parent `Subscription`, it lets go in constant time. */
export class Lifetime {
  /** Once this is set, newcomers end at once. `close` ends the others. */
  closeReason: CloseReason | undefined;
  readonly #audience: Audience<unknown> = new Set();

  readonly #finish = (subscriber: Subscriber<unknown>): void =>
    this.closeReason === COMPLETED
      ? subscriber.complete()
      : subscriber.error(this.closeReason!.error);

  /** A stream that `connect` feeds until the end. */
  stream<T>(connect: (subscriber: Subscriber<T>) => TeardownLogic): Observable<T> {
    return new Observable((subscriber) => {
      if (this.closeReason) return this.#finish(subscriber);
      join(this.#audience, subscriber);
      return connect(subscriber);
    });
  }

  /** Passes `ending` to every subscriber, and tells whether there were any. */
  close(): boolean {
    const heard = this.#audience.size > 0;
    forEachOrReport(this.#audience, this.#finish);
    return heard;
  }
}
