import { type MonoTypeOperatorFunction, Observable, tap } from 'rxjs';
import { requireFunction, requireKnownOptions } from '../../internal/validate';
import type { RenderFrame } from '../../time/frames';
import type { Lerp } from '../../time/operators';
import { requireTimeSource, type TimeSource } from '../core';
import { type FramePhase, type Slot, SLOT_OPTIONS } from '../schedule';

/** How `interpolate` blends, and where. The phase is 'blend' by default. */
export interface InterpolateOptions<T> extends Slot<FramePhase> {
  /** Whether a change is a jump, which is never drawn half-way. */
  teleport?: (from: T, to: T) => boolean;
}

const NO_TICK = -2;

/**
 * States made on ticks in, one blended state per frame out. The picture runs one tick behind the
 * rules, and is smooth at any frame rate.
 *
 *     states, on ticks           0       10      20
 *     frames                     |   |   |   |   |   |   |   |
 *     interpolate(world, lerp)   0   0   0   5   10  15  20  20
 *
 * It holds still when a tick brings no state. The first state, a teleport, and a state emitted
 * outside a tick are drawn without blending. It completes after the last state has been drawn.
 * Each state must be a fresh value, since the one before is still drawn from.
 */
export function interpolate<T>(
  time: TimeSource,
  lerp: Lerp<T>,
  options: InterpolateOptions<T> = {},
): MonoTypeOperatorFunction<T> {
  const node = requireTimeSource('interpolate', time);
  requireKnownOptions('interpolate', options, ['teleport', ...SLOT_OPTIONS]);
  const frames = node.frames(options, 'interpolate', 'blend');
  const { teleport = () => false } = options;
  requireFunction('interpolate', 'lerp', lerp);
  requireFunction('interpolate', 'teleport', teleport);

  return (states) =>
    new Observable((subscriber) => {
      let previous: T;
      let current: T;
      let hasState = false;
      /** The tick that made `current`. */
      let madeIn = NO_TICK;
      /** Whether frames have reached `current`. */
      let caughtUp = true;
      let statesDone = false;

      const receive = (state: T): void => {
        const tick = node.group.ticking && node.ticked ? node.counter.index : NO_TICK;
        if (!hasState || tick === NO_TICK || teleport(current, state)) previous = state;
        else if (tick !== madeIn) previous = current;
        current = state;
        madeIn = tick;
        hasState = true;
        caughtUp = false;
      };
      const draw = ({ alpha }: RenderFrame): void => {
        if (!hasState) return;
        caughtUp = madeIn !== node.counter.index || alpha === 1 || previous === current;
        subscriber.next(caughtUp ? current : lerp(previous, current, alpha));
        if (statesDone && caughtUp) subscriber.complete();
      };

      // `tap` turns what the user's functions throw into an error of this stream.
      const error = (cause: unknown): void => subscriber.error(cause);
      subscriber.add(
        frames.pipe(tap(draw)).subscribe({ error, complete: () => subscriber.complete() }),
      );
      if (subscriber.closed) return undefined;
      return states.pipe(tap(receive)).subscribe({
        error,
        complete: () => {
          statesDone = true;
          if (caughtUp) subscriber.complete();
        },
      });
    });
}
