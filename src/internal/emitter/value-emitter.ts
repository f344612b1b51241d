import type { Subscriber } from 'rxjs';
import { ReentrancyQueue } from './reentrancy-queue';
import { Emitter } from './emitter';

/** A value and its subscribers. All of them see its changes in order, re-entrant ones too. */
export class ValueEmitter<T> {
  value: T;
  readonly #subscribers = new Emitter<T>();
  readonly #serial = new ReentrancyQueue();

  constructor(value: T) {
    this.value = value;
  }

  /** Gives the subscriber the value now, and each later one. */
  add(subscriber: Subscriber<T>): void {
    const greet = (): void => subscriber.next(this.value);
    this.#subscribers.add(subscriber);
    if (this.#serial.busy) greet();
    else this.#serial.run(greet);
  }

  set(value: T): void {
    const serial = this.#serial;
    if (serial.busy) return serial.run(this.#deliver.bind(this, value));
    serial.busy = true;
    this.#deliver(value);
    serial.finish();
  }

  /** Runs `action` once every value set so far has been delivered. */
  afterDelivery(action: () => void): void {
    this.#serial.run(action);
  }

  #deliver(value: T): void {
    this.value = value;
    this.#subscribers.emit(value);
  }
}
