import { isObservable, type MonoTypeOperatorFunction, noop, Observable, tap } from 'rxjs';
import { subscribeFor } from '../../internal/emitter';
import { requireNonNegative } from '../../internal/validate';
import type { Frame } from '../frames';
import { mapDelta } from './map-delta';

/**
 * Multiplies each frame's delta by a scale. Timestamps stay those of the clock.
 *
 *     deltas              10   10   10   10
 *     scale$                 2       0.5
 *     scaleTime(scale$)   10   20   20    5
 *
 * @param scale - A number from 0 up, or a stream of them. The scale is 1 until the stream's first
 *   value, and stays at its last.
 */
export function scaleTime(scale: number | Observable<number>): MonoTypeOperatorFunction<Frame> {
  if (!isObservable(scale)) {
    requireNonNegative('scaleTime', 'scale', scale);
    return mapDelta((delta) => delta * scale);
  }
  const checked = scale.pipe(tap((value) => requireNonNegative('scaleTime', 'scale', value)));

  return (frames) =>
    new Observable((subscriber) => {
      let latest = 1;
      subscribeFor(subscriber, checked, (value) => (latest = value), noop);
      if (subscriber.closed) return;
      frames.pipe(mapDelta((delta) => delta * latest)).subscribe(subscriber);
    });
}
