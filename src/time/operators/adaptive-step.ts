import { concatMap, defer, type MonoTypeOperatorFunction } from 'rxjs';
import { requireKnownOptions, requirePositive, requireWhole } from '../../internal/validate';
import { type Frame, FrameCounter, TOLERANCE_MS } from '../frames';
import { clampDelta } from './clamp-delta';
import { readWeights, type SmoothDeltaOptions, smoothWith } from './smooth-delta';

export interface AdaptiveStepOptions extends SmoothDeltaOptions {
  /** Steps a second to aim for; 60 by default. */
  hz?: number;
  /**
   * The most steps to cut one frame into; 4 by default. Time beyond them is given up, so that an
   * overloaded game slows down instead of falling further behind.
   */
  maxSplit?: number;
}

/**
 * A variable step that stays between half and twice its target. It smooths deltas as `smoothDelta`
 * does, merges frames that are too short and splits those that are too long.
 *
 *     deltas                                  4  4  4  4  50             900
 *     adaptiveStep({ hz: 100, samples: 1 })      8     8  16.7 16.7 16.7  20 20 20 20
 *
 * Use this operator on an update, not as a loop's `pace`. In a `pace`, each part of a split frame
 * would be drawn.
 *
 * @example
 * loop.frame$.pipe(adaptiveStep({ hz: 60 })).subscribe(update);
 */
export function adaptiveStep(options: AdaptiveStepOptions = {}): MonoTypeOperatorFunction<Frame> {
  requireKnownOptions('adaptiveStep', options, ['hz', 'maxSplit', 'samples', 'decay']);
  const weights = readWeights('adaptiveStep', options);
  const { hz = 60, maxSplit = 4 } = options;
  requirePositive('adaptiveStep', 'hz', hz);
  requireWhole('adaptiveStep', 'maxSplit', maxSplit, 1);
  const [shortest, longest] = [500 / hz, 2000 / hz];
  const budget = maxSplit * longest;

  return (frames) =>
    defer(() => {
      const counter = new FrameCounter();
      let pending = 0;

      const toSteps = ({ delta, timestamp }: Frame): Frame[] => {
        pending += delta;
        if (pending < shortest - TOLERANCE_MS) return [];
        const time = Math.min(pending, budget);
        const parts = Math.max(1, Math.ceil((time - TOLERANCE_MS) / longest));
        pending = Math.min(pending - time, shortest);
        return Array.from({ length: parts }, () => counter.add(time / parts, timestamp).frame());
      };
      // Clamping first keeps a stall from being smeared over the frames after it.
      return frames.pipe(clampDelta(budget), smoothWith(weights), concatMap(toSteps));
    });
}
