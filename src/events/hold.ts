import { NEVER, Observable } from 'rxjs';
import { changeOnce, createPiece, pieceStream, requireCallback } from '../internal/cells';
import { type CloseReason, COMPLETED, Lifetime, ValueEmitter } from '../internal/emitter';
import { requireObservable } from '../internal/validate';
import { afterCancellation } from '../loop/core';

/** One running pipeline that many can read. A new subscriber gets the current value first. */
export interface Held<T> extends Observable<T> {
  /** The latest value. The value stays readable after the pipeline's end. */
  readonly value: T;
  /** Stops the pipeline, and completes its readers. */
  dispose(): void;
}

interface SavedHold<T> {
  readonly value: T;
  readonly end: CloseReason | undefined;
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
  const cell = createPiece('hold');
  const { host } = cell;
  const lifetime = new Lifetime();
  const saved = cell.track((): SavedHold<T> => ({
    value: latest.value,
    end: lifetime.closeReason,
  }));
  const latest = new ValueEmitter(saved ? saved.value : initial, lifetime);
  if (saved?.end) lifetime.closeReason = 'error' in saved.end ? saved.end : COMPLETED;

  const end = (reason: CloseReason): void => latest.afterDelivery(() => lifetime.end(reason));
  const complete = (): void => afterCancellation(() => end(COMPLETED));
  const subscription = cell.subscribe(saved?.end ? NEVER : source, {
    next: (value) => latest.emit(value),
    error: (error: unknown) => end({ error }),
    complete,
  });

  const live = latest.asObservable();
  const values = new Observable<T>((subscriber) => {
    if (lifetime.closeReason === COMPLETED) subscriber.next(latest.value);
    return live.subscribe(subscriber);
  });
  const read = (): T => {
    requireCallback(host, 'held.value');
    return latest.value;
  };
  const dispose = (): void =>
    changeOnce(host, 'held.dispose', () => {
      complete();
      subscription.unsubscribe();
    });
  return Object.defineProperties(pieceStream(host, 'held', values), {
    value: { get: read },
    dispose: { value: dispose },
  }) as Held<T>;
}
