import { Observable, type Subscriber, type TeardownLogic } from 'rxjs';
import { Emitter, type StreamOwner } from './emitter';
import { reportUnhandledError } from './report';

/** How something ended: `COMPLETED`, or with an error. */
export type CloseReason = { readonly error?: unknown };

export const COMPLETED: CloseReason = {};

/**
 * A set of streams that end together. A parent `Subscription` would take quadratic time to let go
 * of many subscribers, and could not pass them a completion or an error.
 */
export class Lifetime implements StreamOwner {
  #closeReason: CloseReason | undefined;
  readonly #subscribers = new Emitter<unknown>();
  readonly #onUnheardError: (error: unknown) => void;

  /** @param onUnheardError - Gets the error that `end` had no subscriber to give to. */
  constructor(onUnheardError: (error: unknown) => void = reportUnhandledError) {
    this.#onUnheardError = onUnheardError;
  }

  /** Undefined until the end begins. From then on, a new subscriber ends at once. */
  get closeReason(): CloseReason | undefined {
    return this.#closeReason;
  }

  /** A stream that `connect` feeds until the end. */
  stream<T>(connect: (subscriber: Subscriber<T>) => TeardownLogic): Observable<T> {
    return new Observable((subscriber) => {
      if (this.#closeReason) return this.#close(subscriber);
      this.#subscribers.add(subscriber);
      return connect(subscriber);
    });
  }

  /**
   * Ends every stream. Only the first call has an effect.
   *
   * @param release - The owner's clean-up, which runs before any subscriber hears of the end.
   */
  end(reason: CloseReason = COMPLETED, release?: () => void): void {
    if (this.#closeReason) return;
    this.beginEnd(reason);
    release?.();
    if (!this.closeStreams() && reason !== COMPLETED) this.#onUnheardError(reason.error);
  }

  /** The first half of `end`, for an owner that ends several lifetimes in stages. */
  beginEnd(reason: CloseReason): void {
    this.#closeReason = reason;
  }

  /** The second half of `end`. Returns whether any subscriber was open. */
  closeStreams(): boolean {
    const { observed } = this.#subscribers;
    this.#subscribers.forEach((subscriber) => this.#close(subscriber));
    return observed;
  }

  #close(subscriber: Subscriber<unknown>): void {
    if (this.#closeReason === COMPLETED) subscriber.complete();
    else subscriber.error(this.#closeReason!.error);
  }
}
