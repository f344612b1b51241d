import type { Subscriber } from 'rxjs';
import { Serial } from './serial';
import { SubscriberList } from './subscriber-list';

/** A value and its subscribers. All of them see its changes in order, re-entrant ones too. */
export class Cell<T> {
  value: T;
  readonly #subscribers = new SubscriberList<T>();
  readonly #serial = new Serial();
  readonly #deliver = (value: T): void => {
    this.value = value;
    this.#subscribers.emit(value);
  };

  constructor(value: T) {
    this.value = value;
  }

  /** Gives the subscriber the value now, and each later one. */
  add(subscriber: Subscriber<T>): void {
    this.#subscribers.add(subscriber);
    subscriber.next(this.value);
  }

  set(value: T): void {
    this.#serial.run(this.#deliver, value);
  }

  /** Runs `action` once every value set so far has been delivered. */
  afterDelivery(action: () => void): void {
    this.#serial.run(action, undefined);
  }
}
