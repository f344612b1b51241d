import { Observable } from 'rxjs';
import { ValueEmitter, COMPLETED, type CloseReason, Lifetime } from '../internal/emitter';
import { requireObservable } from '../internal/validate';
import { afterCancellation } from '../loop/core';

/** One running pipeline that many can read. A new subscriber gets the current value first. */
export interface Held<T> extends Observable<T> {
  /** The latest value. The value stays readable after the pipeline's end. */
  readonly value: T;
  /** Stops the pipeline, and completes its readers. */
  dispose(): void;
}

/**
 * Runs a pipeline once and shares its latest value: this is how one pipeline reads another's
 * state. `hold` subscribes at once, so the pipeline takes its place in the order at this call.
 *
 *     source             --a---b---c-
 *     hold(source, x)    x-a---b---c-
 *     a late subscriber      a-b---c-
 *
 * @example
 * const player = hold(world.ticks({ name: 'player' }).pipe(scan(move, start)), start);
 * world.ticks({ after: 'player' }).subscribe(() => chase(player.value));
 */
export function hold<T>(source: Observable<T>, initial: T): Held<T> {
  requireObservable('hold', 'source', source);
  const lifetime = new Lifetime();
  const latest = new ValueEmitter(initial, lifetime);
  const live = latest.asObservable();

  const end = (reason: CloseReason): void => latest.afterDelivery(() => lifetime.end(reason));
  const complete = (): void => afterCancellation(() => end(COMPLETED));
  const subscription = source.subscribe({
    next: (value) => latest.emit(value),
    error: (error: unknown) => end({ error }),
    complete,
  });

  const held = new Observable<T>((subscriber) => {
    if (lifetime.closeReason === COMPLETED) subscriber.next(latest.value);
    return live.subscribe(subscriber);
  });
  const dispose = (): void => {
    complete();
    subscription.unsubscribe();
  };
  return Object.defineProperties(held, {
    value: { get: () => latest.value },
    dispose: { value: dispose },
  }) as Held<T>;
}
