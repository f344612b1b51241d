import { Subscriber } from 'rxjs';

/** What an operator does with one of its sources. A notification without a handler is passed on. */
export interface SourceObserver<T> {
  next?(this: void, value: T): void;
  error?(this: void, error: unknown): void;
  complete?(this: void): void;
  /** Runs after the source has been unsubscribed, for whatever reason. */
  finalize?(this: void): void;
}

/**
 * An operator's subscriber to one of its sources. It closes with the operator's own subscriber, the
 * destination, which also gets whatever a handler throws. RxJS has a class like this, but keeps it
 * private.
 */
export class OperatorSubscriber<T> extends Subscriber<T> {
  /** Unset during `super`, which unsubscribes at once if the destination is closed. */
  declare private readonly observer: SourceObserver<T> | undefined;
  /** RxJS clears `destination` on unsubscribing, and a handler may throw after that. */
  readonly #downstream: Subscriber<never>;
  readonly #onNext: SourceObserver<T>['next'];

  constructor(destination: Subscriber<never>, observer: SourceObserver<T>) {
    super(destination);
    this.observer = observer;
    this.#downstream = destination;
    this.#onNext = observer.next;
  }

  /** Replaces `next` and not `_next`, which saves a call for each operator that a value passes. */
  override next(value: T): void {
    if (this.isStopped) return super.next(value);
    const onNext = this.#onNext;
    if (!onNext) return this.#downstream.next(value as never);
    try {
      onNext(value);
    } catch (error) {
      this.#downstream.error(error);
    }
  }

  protected override _error(error: unknown): void {
    const handle = this.observer!.error;
    if (!handle) return super._error(error);
    this.#attempt(() => handle(error));
    this.unsubscribe();
  }

  protected override _complete(): void {
    const handle = this.observer!.complete;
    if (!handle) return super._complete();
    this.#attempt(handle);
    this.unsubscribe();
  }

  override unsubscribe(): void {
    if (this.closed) return;
    super.unsubscribe();
    if (this.observer?.finalize) this.#attempt(this.observer.finalize);
  }

  #attempt(handle: () => void): void {
    try {
      handle();
    } catch (error) {
      this.#downstream.error(error);
    }
  }
}
