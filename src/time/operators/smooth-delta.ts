import { defer, type MonoTypeOperatorFunction } from 'rxjs';
import { median } from '../../internal/util';
import { fail, requireKnownOptions, requirePositive, requireWhole } from '../../internal/validate';
import type { Frame } from '../frames';
import { mapDelta } from './map-delta';

export interface SmoothDeltaOptions {
  /** How many deltas to average, at most 1,000; 10 by default. */
  samples?: number;
  /** The weight of each delta relative to the next newer one, above 0 and up to 1; 0.9 by default. */
  decay?: number;
}

const MAX_SAMPLES = 1000;

/**
 * Evens out deltas with a weighted moving average, and loses no time. A spike is spread over the
 * frames that follow. After a change of frame rate, the time by which the average lagged is paid
 * back. A delta of 0 stays 0, so nothing moves in a pause.
 *
 *     deltas                                    10  10  40  10  10
 *     smoothDelta({ samples: 2, decay: 0.5 })   10  10  30  20  10
 */
export function smoothDelta(options: SmoothDeltaOptions = {}): MonoTypeOperatorFunction<Frame> {
  requireKnownOptions('smoothDelta', options, ['samples', 'decay']);
  return smoothWith(readWeights('smoothDelta', options));
}

export function smoothWith(weights: readonly number[]): MonoTypeOperatorFunction<Frame> {
  return (frames) => defer(() => frames.pipe(mapDelta(createSmoother(weights))));
}

/** The weights of the samples, newest first. They add up to 1. */
export function readWeights(call: string, options: SmoothDeltaOptions): number[] {
  const { samples = 10, decay = 0.9 } = options;
  requireSamples(call, samples);
  requirePositive(call, 'decay', decay);
  if (decay > 1) fail(call, 'decay', 'at most 1', decay);
  const weights = [1];
  while (weights.length < samples) weights.push(weights.at(-1)! * decay);
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}

export function requireSamples(call: string, samples: number): void {
  requireWhole(call, 'samples', samples, 1);
  if (samples > MAX_SAMPLES) fail(call, 'samples', `at most ${MAX_SAMPLES}`, samples);
}

function createSmoother(weights: readonly number[]): (delta: number) => number {
  let recent: number[] | undefined;
  /** Time taken in and not yet given out. */
  let owed = 0;

  return (delta) => {
    // A first frame, a pause or a hit-stop: nothing may move, and what is owed can wait.
    if (!delta) return 0;
    recent = [delta, ...(recent ?? weights.map(() => delta)).slice(0, -1)];

    const typical = median(recent);
    let average = typical;
    // The time that the average will still give out by itself, if frames stay typical.
    let coming = 0;
    let weightLeft = 1;
    for (const [age, weight] of weights.entries()) {
      const excess = recent[age]! - typical;
      average += weight * excess;
      weightLeft -= weight;
      coming += weightLeft * excess;
    }
    const lag = owed + delta - average - coming;
    const smoothed = Math.max(0, average + lag / weights.length);
    owed += delta - smoothed;
    return smoothed;
  };
}
