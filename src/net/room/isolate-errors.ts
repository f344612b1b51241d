import { Observable, type Observer, type Operator, Subscriber, type Subscription } from 'rxjs';
import type { GameEvent, GameTypes } from '../../sim/definition';
import type { Room } from './room';

type Handlers<T> = Partial<Observer<T>>;

/**
 * Wraps a stream, and all that is piped from it, so that its subscribers cannot end the process.
 * RxJS turns a handler's throw, or an error without a handler, into an uncaught exception. The
 * wrapped stream logs both instead.
 */
export function isolateErrors<T>(call: string, source: Observable<T>): Observable<T> {
  return new IsolatedObservable(call, source);
}

/** Returns the same room, with `isolateErrors` applied to each of its streams. */
export function isolateRoomErrors<State, Event extends GameEvent, Data, Types extends GameTypes>(
  call: string,
  room: Room<State, Event, Data, Types>,
): Room<State, Event, Data, Types> {
  return {
    state$: isolateErrors(call, room.state$),
    entities$: isolateErrors(call, room.entities$),
    event$: isolateErrors(call, room.event$),
    status$: isolateErrors(call, room.status$),
    stats$: isolateErrors(call, room.stats$),
    result$: isolateErrors(call, room.result$),
    get locked() {
      return room.locked;
    },
    set locked(isLocked) {
      room.locked = isLocked;
    },
    accept: (transport, user, profile) => room.accept(transport, user, profile),
    send: (type, ...data) => isolateErrors(call, room.send(type, ...data)),
    kick: (seat, reason) => room.kick(seat, reason),
    end: (result) => room.end(result),
    save: () => room.save(),
    suspend: () => room.suspend(),
    replay: () => room.replay(),
    dispose: (reason) => room.dispose(reason),
  };
}

class IsolatedObservable<T> extends Observable<T> {
  constructor(
    private readonly call: string,
    private readonly inner: Observable<T>,
  ) {
    super((subscriber) => inner.subscribe(subscriber));
  }

  /** Keeps piped streams isolated: every operator of RxJS 7 makes its result with `lift`. */
  override lift<R>(operator?: Operator<T, R>): Observable<R> {
    return new IsolatedObservable(this.call, this.inner.lift(operator));
  }

  override subscribe(
    first?: Handlers<T> | ((value: T) => void) | null,
    error?: ((error: unknown) => void) | null,
    complete?: (() => void) | null,
  ): Subscription {
    // A `Subscriber` belongs to an operator, which catches errors itself.
    if (first instanceof Subscriber) return super.subscribe(first);
    const handlers = first && typeof first === 'object' ? first : { next: first, error, complete };
    const log = (thrown: unknown): void =>
      console.error('%s: a subscriber failed:', this.call, thrown);
    const attempt = (handle: () => unknown): void => {
      try {
        const result = handle();
        if (result instanceof Promise) result.catch(log);
      } catch (thrown) {
        log(thrown);
      }
    };
    return super.subscribe({
      next: (value) => attempt(() => handlers.next?.(value)),
      error: (thrown: unknown) =>
        attempt(() => (handlers.error ? handlers.error(thrown) : log(thrown))),
      complete: () => attempt(() => handlers.complete?.()),
    });
  }
}
