import { Observable, type Subscriber, type TeardownLogic } from 'rxjs';
import { forEachOrReport, reportUnhandledError } from './report';

/** Something that makes streams and later ends them: a `Lifetime`. */
export interface StreamOwner {
  stream<T>(connect: (subscriber: Subscriber<T>) => TeardownLogic): Observable<T>;
}

/**
 * Sends values to many subscribers, as a `Subject` does, but without its costs. Emitting allocates
 * nothing. Unsubscribing takes constant time, because closed subscribers are removed in batches.
 */
export class Emitter<T> {
  readonly #owner: StreamOwner | undefined;
  #subscribers: Subscriber<T>[] = [];
  #openCount = 0;

  /** @param owner - The lifetime that ends this emitter's streams. */
  constructor(owner?: StreamOwner) {
    this.#owner = owner;
  }

  /** Whether any subscriber is open. */
  get observed(): boolean {
    return this.#openCount > 0;
  }

  asObservable(): Observable<T> {
    const connect = (subscriber: Subscriber<T>): void => this.add(subscriber);
    return this.#owner?.stream(connect) ?? new Observable(connect);
  }

  /** Lists a subscriber until it closes. A subscriber added during `emit` misses that value. */
  add(subscriber: Subscriber<T>): void {
    this.#subscribers.push(subscriber);
    this.#openCount++;
    subscriber.add(() => {
      if (--this.#openCount * 2 < this.#subscribers.length) this.#removeClosed();
    });
  }

  emit(value: T): void {
    if (this.#openCount < this.#subscribers.length) this.#removeClosed();
    const subscribers = this.#subscribers;
    for (let i = 0, count = subscribers.length; i < count; i++) {
      try {
        subscribers[i]!.next(value);
      } catch (error) {
        reportUnhandledError(error);
      }
    }
  }

  /** Calls `notify` with each open subscriber, for what `emit` cannot say, such as an end. */
  forEach(notify: (subscriber: Subscriber<T>) => void): void {
    this.#removeClosed();
    forEachOrReport(this.#subscribers, notify);
  }

  /** Makes a new array, so that an `emit` in progress keeps its place in the old one. */
  #removeClosed(): void {
    this.#subscribers = this.#subscribers.filter((subscriber) => !subscriber.closed);
  }
}
