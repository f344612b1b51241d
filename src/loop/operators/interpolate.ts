import { type MonoTypeOperatorFunction, Observable } from 'rxjs';
import { subscribeFor } from '../../internal/emitter';
import { requireFunction, requireKnownOptions } from '../../internal/validate';
import type { RenderFrame } from '../../time/frames';
import type { Lerp } from '../../time/operators';
import { requireTimeSource, type TimeSource } from '../core';
import { type FramePhase, frameSlot, type Slot, SLOT_OPTIONS } from '../schedule';
import { TickBlend } from './tick-blend';

/** How `interpolate` blends, and where. The phase is 'blend' by default. */
export interface InterpolateOptions<T> extends Slot<FramePhase> {
  /** Whether a change is a jump, which is never drawn half-way. */
  teleport?: (from: T, to: T) => boolean;
}

/**
 * Takes states that are made in ticks, and emits one blended state in each frame. The picture runs
 * one tick behind the rules, and is smooth at any frame rate.
 *
 *     states, on ticks           0       10      20
 *     frames                     |   |   |   |   |   |   |   |
 *     interpolate(world, lerp)   0   0   0   5   10  15  20  20
 *
 * The picture holds still when a tick brings no state. The first state, a teleport, and a state
 * emitted outside a tick are drawn without blending. The stream completes after the last state has
 * been drawn. Each state must be a new value, since the previous state is still needed for drawing.
 */
export function interpolate<T>(
  time: TimeSource,
  lerp: Lerp<T>,
  options: InterpolateOptions<T> = {},
): MonoTypeOperatorFunction<T> {
  const node = requireTimeSource('interpolate', time);
  requireKnownOptions('interpolate', options, ['teleport', ...SLOT_OPTIONS]);
  const frames = node.frames(frameSlot('interpolate', options, { phase: 'blend' }));
  const { teleport = () => false } = options;
  requireFunction('interpolate', 'lerp', lerp);
  requireFunction('interpolate', 'teleport', teleport);

  return (states) =>
    new Observable((subscriber) => {
      const blend = new TickBlend(time);
      let previous: T;
      let current: T;
      let hasState = false;
      /** Whether the picture has reached `current`. */
      let isCaughtUp = true;
      let areStatesDone = false;

      const receive = (state: T): void => {
        if (!hasState || !time.ticking || teleport(current, state)) previous = state;
        // Of several states in one tick, only the last counts.
        else if (!blend.isMoving) previous = current;
        current = state;
        blend.noteState();
        hasState = true;
        isCaughtUp = false;
      };
      const draw = (frame: RenderFrame): void => {
        if (!hasState) return;
        const alpha = blend.alphaAt(frame.alpha);
        isCaughtUp = alpha === 1 || previous === current;
        subscriber.next(isCaughtUp ? current : lerp(previous, current, alpha));
        if (areStatesDone && isCaughtUp) subscriber.complete();
      };

      subscribeFor(subscriber, frames, draw);
      subscribeFor(subscriber, states, receive, () => {
        areStatesDone = true;
        if (isCaughtUp) subscriber.complete();
      });
    });
}
