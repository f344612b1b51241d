import type { Subscriber } from 'rxjs';
import { reportUnhandledError } from './report';

/**
 * The fan-out of a `Subject`, without its costs: emitting allocates nothing, and leaving takes
 * constant time, because those who left are swept out in batches.
 */
export class Emitter<T> {
  #subscribers: Subscriber<T>[] = [];
  #left = 0;

  get empty(): boolean {
    return !this.#subscribers.length;
  }

  /** Lists a subscriber until it closes. One added during `emit` does not get that value. */
  add(subscriber: Subscriber<T>): void {
    this.#subscribers.push(subscriber);
    subscriber.add(() => {
      if (++this.#left * 2 > this.#subscribers.length) this.#sweep();
    });
  }

  emit(value: T): void {
    if (this.#left) this.#sweep();
    const subscribers = this.#subscribers;
    for (let i = 0, count = subscribers.length; i < count; i++) {
      try {
        subscribers[i]!.next(value);
      } catch (error) {
        reportUnhandledError(error);
      }
    }
  }

  /** Makes a new array, so that an `emit` in progress keeps its place in the old one. */
  #sweep(): void {
    this.#subscribers = this.#subscribers.filter((subscriber) => !subscriber.closed);
    this.#left = 0;
  }
}
