import { Observable, type OperatorFunction } from 'rxjs';
import { subscribeFor } from '../../internal/emitter';
import { requireFunction } from '../../internal/validate';
import { requireTimeSource, type TimeSource } from '../../loop/core';
import { TickBlend } from '../../loop/operators';
import { frameSlot } from '../../loop/schedule';
import type { StatePair } from '../../time/operators';

/**
 * Blends a driver's pairs of states into one value per frame. Unlike `interpolate`, `blendStates`
 * keeps no state from the tick before, so after a rollback it blends within the corrected history.
 *
 *     previous, current          0,10            12,22
 *     frames                     |   |   |   |   |   |
 *     blendStates(loop, lerp)    0   2.5 5   7.5 12  14.5
 *
 * A pair that came outside a tick, or before the latest tick, is drawn at alpha 1. The output
 * completes with its source, because the source's tables are freed by then.
 */
export function blendStates<State, Drawn = State>(
  time: TimeSource,
  lerp: (from: State, to: State, alpha: number) => Drawn,
): OperatorFunction<StatePair<State>, Drawn> {
  const node = requireTimeSource('blendStates', time);
  requireFunction('blendStates', 'lerp', lerp);
  const frames = node.frames(frameSlot('blendStates', {}, { phase: 'blend' }));

  return (pairs) =>
    new Observable((subscriber) => {
      const blend = new TickBlend(time);
      let pair: StatePair<State> | undefined;

      subscribeFor(subscriber, frames, ({ alpha }) => {
        if (pair) subscriber.next(lerp(pair.previous, pair.current, blend.alphaAt(alpha)));
      });
      subscribeFor(subscriber, pairs, (latest) => {
        pair = latest;
        blend.noteState();
      });
    });
}
