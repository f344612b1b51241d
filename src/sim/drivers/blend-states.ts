import { Observable, type OperatorFunction, tap } from 'rxjs';
import { requireFunction } from '../../internal/validate';
import { requireTimeSource, type TimeSource } from '../../loop/core';
import type { RenderFrame } from '../../time/frames';
import type { StatePair } from '../../time/operators';

/**
 * A driver's pairs of states in, one blended value per frame out. Unlike `interpolate` it keeps no
 * state from the tick before, so after a rollback it blends within the corrected history.
 *
 *     previous, current          0,10            12,22
 *     frames                     |   |   |   |   |   |
 *     blendStates(loop, lerp)    0   2.5 5   7.5 12  14.5
 *
 * A pair that came outside a tick, or before the latest, is drawn at alpha 1. It completes with its
 * source, whose tables are gone by then.
 */
export function blendStates<State, Drawn = State>(
  time: TimeSource,
  lerp: (from: State, to: State, alpha: number) => Drawn,
): OperatorFunction<StatePair<State>, Drawn> {
  const node = requireTimeSource('blendStates', time);
  requireFunction('blendStates', 'lerp', lerp);
  const frames = node.frames({}, 'blendStates', 'blend');

  return (pairs) =>
    new Observable((subscriber) => {
      let pair: StatePair<State> | undefined;
      let madeIn: number | undefined;
      const receive = (latest: StatePair<State>): void => {
        pair = latest;
        madeIn = node.group.ticking ? node.counter.index : undefined;
      };
      const draw = ({ alpha }: RenderFrame): void => {
        if (!pair) return;
        const isMoving = madeIn === node.counter.index;
        subscriber.next(lerp(pair.previous, pair.current, isMoving ? alpha : 1));
      };

      const ends = {
        error: (error: unknown) => subscriber.error(error),
        complete: () => subscriber.complete(),
      };
      subscriber.add(frames.pipe(tap(draw)).subscribe(ends));
      return subscriber.closed ? undefined : pairs.pipe(tap(receive)).subscribe(ends);
    });
}
