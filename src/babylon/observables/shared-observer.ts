import type { Subscriber } from 'rxjs';
import { Emitter } from '../../internal/emitter';

/** A 'last' subscriber gets each value after every 'normal' subscriber. */
export type Priority = 'normal' | 'last';

/**
 * Shares one Babylon callback among many subscribers.
 *
 * Babylon iterates over its callback lists while they change. With a callback for each subscriber,
 * `take(1), repeat()` would rejoin the iteration that it just left, and never let it end.
 */
export class SharedObserver<T> {
  readonly #emitters = { normal: new Emitter<T>(), last: new Emitter<T>() };
  readonly #onIdle: (inCallback: boolean) => void;
  #emitDepth = 0;

  /**
   * @param onIdle - Called when the last subscriber has left and no value is being emitted.
   * `inCallback` is true if Babylon's callback is still on the stack.
   */
  constructor(onIdle: (inCallback: boolean) => void) {
    this.#onIdle = onIdle;
  }

  get observed(): boolean {
    return this.#emitters.normal.observed || this.#emitters.last.observed;
  }

  add(subscriber: Subscriber<T>, priority: Priority = 'normal'): void {
    this.#emitters[priority].add(subscriber);
    subscriber.add(() => this.#notifyIfIdle(false));
  }

  emit(value: T): void {
    if (!this.observed) return;
    this.#emitDepth++;
    this.#emitters.normal.emit(value);
    this.#emitters.last.emit(value);
    this.#emitDepth--;
    this.#notifyIfIdle(true);
  }

  complete(): void {
    this.#emitters.normal.forEach((subscriber) => subscriber.complete());
    this.#emitters.last.forEach((subscriber) => subscriber.complete());
  }

  #notifyIfIdle(inCallback: boolean): void {
    if (!this.observed && this.#emitDepth === 0) this.#onIdle(inCallback);
  }
}
