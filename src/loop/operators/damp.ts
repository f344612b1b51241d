import { type MonoTypeOperatorFunction, Observable } from 'rxjs';
import { subscribeFor } from '../../internal/emitter';
import { requireFunction, requireKnownOptions, requireNonNegative } from '../../internal/validate';
import type { Frame } from '../../time/frames';
import type { Lerp } from '../../time/operators';
import { requireTimeSource, type TimeSource } from '../core';
import { type FramePhase, frameSlot, type Slot, SLOT_OPTIONS } from '../schedule';
import { Damper } from './damper';

/** How quickly `damp` follows, and where. The phase is 'late' by default. */
export interface DampOptions<T = unknown> extends Slot<FramePhase> {
  /** The time in which it closes half of the gap, in milliseconds; 0 follows at once. */
  halfLife: number;
  /** Whether the change from one target to the next is a jump, which is followed at once. */
  teleport?: (from: T, to: T) => boolean;
}

/**
 * Follows a target smoothly, at the same pace at any frame rate, and emits once a frame. Feed it
 * what is drawn, after `interpolate`, so that a camera and its subject never jitter apart.
 *
 *     targets                                0   80
 *     frames, 100 ms apart                     |    |    |    |
 *     damp(world, lerp, { halfLife: 100 })     0    40   60   70
 *
 * It starts on the first target, and jumps to a teleport. When the targets complete, it settles on the last and completes.
 *
 * @example
 * drawnShip$.pipe(damp(world, lerpPose, { halfLife: 120 })).subscribe(applyPose(cameraRig));
 */
export function damp<T>(
  time: TimeSource,
  lerp: Lerp<T>,
  options: DampOptions<T>,
): MonoTypeOperatorFunction<T> {
  const node = requireTimeSource('damp', time);
  requireKnownOptions('damp', options, ['halfLife', 'teleport', ...SLOT_OPTIONS]);
  const frames = node.frames(frameSlot('damp', options, { phase: 'late' }));
  requireFunction('damp', 'lerp', lerp);
  const { halfLife, teleport = () => false } = options;
  requireNonNegative('damp', 'halfLife', halfLife);
  requireFunction('damp', 'teleport', teleport);

  return (targets) =>
    new Observable((subscriber) => {
      const damper = new Damper(lerp, halfLife, teleport);
      let targetsDone = false;

      const draw = ({ delta }: Frame): void => {
        if (!damper.started) return;
        subscriber.next(damper.advance(delta));
        if (targetsDone && damper.settled) subscriber.complete();
      };
      subscribeFor(subscriber, frames, draw);
      subscribeFor(
        subscriber,
        targets,
        (target) => damper.aim(target),
        () => {
          targetsDone = true;
          if (!damper.started) subscriber.complete();
        },
      );
    });
}
