import { Observable, type Observer, type Operator, Subscriber, type Subscription } from 'rxjs';
import type { GameEvent } from '../../sim/definition';
import type { Room } from './room-types';

type Handlers<T> = Partial<Observer<T>>;

/**
 * A stream, and all that is piped from it, whose subscribers cannot end the process. RxJS makes an
 * uncaught exception of what a handler throws, and of an error that has none. Here they are logged.
 */
export function isolateErrors<T>(call: string, source: Observable<T>): Observable<T> {
  return new Shielded(call, source);
}

/** The same room, with its streams shielded. */
export function isolateRoomErrors<State, Event extends GameEvent, Data>(
  call: string,
  room: Room<State, Event, Data>,
): Room<State, Event, Data> {
  return {
    state$: isolateErrors(call, room.state$),
    entities$: isolateErrors(call, room.entities$),
    event$: isolateErrors(call, room.event$),
    status$: isolateErrors(call, room.status$),
    stats$: isolateErrors(call, room.stats$),
    accept: (transport, user) => room.accept(transport, user),
    replay: () => room.replay(),
    dispose: (reason) => room.dispose(reason),
  };
}

class Shielded<T> extends Observable<T> {
  constructor(
    private readonly call: string,
    private readonly inner: Observable<T>,
  ) {
    super((subscriber) => inner.subscribe(subscriber));
  }

  /** Every operator of RxJS 7 makes its result with this. */
  override lift<R>(operator?: Operator<T, R>): Observable<R> {
    return new Shielded(this.call, this.inner.lift(operator));
  }

  override subscribe(
    first?: Handlers<T> | ((value: T) => void) | null,
    error?: ((error: unknown) => void) | null,
    complete?: (() => void) | null,
  ): Subscription {
    // That of an operator, which catches for itself.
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
