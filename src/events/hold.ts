import { Observable } from 'rxjs';
import {
  ValueEmitter,
  COMPLETED,
  type CloseReason,
  Lifetime,
  reportUnhandledError,
} from '../internal/emitter';
import { requireObservable } from '../internal/validate';
import { afterCancellation } from '../loop/core';

/** One running pipeline that many can read. A new subscriber gets the current value first. */
export interface Held<T> extends Observable<T> {
  /** The latest value. It stays readable after the end. */
  readonly value: T;
  /** Stops the pipeline, and completes its readers. */
  dispose(): void;
}

/**
 * Runs a pipeline once and shares its latest value: this is how one pipeline reads another's
 * state. It subscribes at once, so it takes its place in the order where it is written.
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
  const cell = new ValueEmitter(initial);
  const lifetime = new Lifetime();
  const live = lifetime.stream<T>((subscriber) => cell.add(subscriber));

  const end = (ending: CloseReason): void =>
    cell.afterDelivery(() => {
      if (lifetime.closeReason) return;
      lifetime.closeReason = ending;
      if (!lifetime.close() && ending !== COMPLETED) reportUnhandledError(ending.error);
    });
  const complete = (): void => afterCancellation(() => end(COMPLETED));
  const subscription = source.subscribe({
    next: (value) => cell.set(value),
    error: (error: unknown) => end({ error }),
    complete,
  });

  const held = new Observable<T>((subscriber) => {
    if (lifetime.closeReason === COMPLETED) subscriber.next(cell.value);
    return live.subscribe(subscriber);
  });
  const dispose = (): void => {
    complete();
    subscription.unsubscribe();
  };
  return Object.defineProperties(held, {
    value: { get: () => cell.value },
    dispose: { value: dispose },
  }) as Held<T>;
}
