import type { Subscriber } from 'rxjs';
import { Emitter, type StreamOwner } from './emitter';
import { ReentrancyQueue } from './reentrancy-queue';

/**
 * An emitter that keeps its latest value, as a `BehaviorSubject` does. Every subscriber sees the
 * values in order, even if one of them emits while it is being notified.
 */
export class ValueEmitter<T> extends Emitter<T> {
  #value: T;
  readonly #queue = new ReentrancyQueue();

  constructor(value: T, owner?: StreamOwner) {
    super(owner);
    this.#value = value;
  }

  get value(): T {
    return this.#value;
  }

  /** Gives the subscriber the current value, and each later one. */
  override add(subscriber: Subscriber<T>): void {
    super.add(subscriber);
    this.#queue.runNow(() => subscriber.next(this.#value));
  }

  override emit(value: T): void {
    this.#queue.run(this.#deliver, value);
  }

  /** Runs `action` once every value emitted so far has been delivered. */
  afterDelivery(action: () => void): void {
    this.#queue.run(action);
  }

  readonly #deliver = (value: T): void => {
    this.#value = value;
    super.emit(value);
  };
}
