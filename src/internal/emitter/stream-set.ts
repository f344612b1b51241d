import { Observable, type Subscriber, type TeardownLogic } from 'rxjs';
import { Emitter, type StreamOwner } from './emitter';

/** How something ended: `COMPLETED`, or with an error. */
export type CloseReason = { readonly error?: unknown };

export const COMPLETED: CloseReason = {};

/**
 * A set of streams that end together. A parent `Subscription` would take quadratic time to let go
 * of many subscribers, and could not pass them a completion or an error.
 */
export class StreamSet implements StreamOwner {
  /** The owner sets this as the end begins. From then on, a new subscriber ends at once. */
  closeReason: CloseReason | undefined;
  readonly #subscribers = new Emitter<unknown>();

  /** A stream that `connect` feeds until the end. */
  stream<T>(connect: (subscriber: Subscriber<T>) => TeardownLogic): Observable<T> {
    return new Observable((subscriber) => {
      if (this.closeReason) return this.#close(subscriber);
      this.#subscribers.add(subscriber);
      return connect(subscriber);
    });
  }

  /** Gives `closeReason` to every subscriber, and returns whether any was open. */
  closeStreams(): boolean {
    const { observed } = this.#subscribers;
    this.#subscribers.forEach((subscriber) => this.#close(subscriber));
    return observed;
  }

  #close(subscriber: Subscriber<unknown>): void {
    if (this.closeReason === COMPLETED) subscriber.complete();
    else subscriber.error(this.closeReason!.error);
  }
}
