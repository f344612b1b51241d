import { defer, map, type OperatorFunction } from 'rxjs';
import { median } from '../../internal/util';
import { requireKnownOptions, requireNonNegative } from '../../internal/validate';
import type { Frame } from '../frames';
import { requireSamples } from './smooth-delta';

/** A frame, and what is expected to follow it. */
export interface FramePrediction {
  readonly frame: Frame;
  /** The expected length of the next frame. */
  readonly nextDelta: number;
  /** The expected `time` that many frames ahead. */
  timeAfter(frames: number): number;
}

/** The guess until a frame has been measured. */
const FIRST_GUESS_MS = 1000 / 60;
/**
 * A frame longer than this, and than four typical frames, is a stall. It says nothing about the
 * next.
 */
const STALL_MS = 250;

/**
 * Predicts the next frame's length as the mean of recent ones, stalls left out.
 *
 *     deltas                          10  20  30  9000
 *     predictFrames({ samples: 2 })   10  15  25  30      (nextDelta)
 *
 * @param options - `samples` is how many frames to look back, at most 1,000; 30 by default.
 */
export function predictFrames(
  options: { samples?: number } = {},
): OperatorFunction<Frame, FramePrediction> {
  requireKnownOptions('predictFrames', options, ['samples']);
  const { samples = 30 } = options;
  requireSamples('predictFrames', samples);

  return (frames) =>
    defer(() => {
      const recent: number[] = [];
      return frames.pipe(
        map((frame) => {
          // A clock's first frame has no length.
          if ((recent.length || frame.delta) && recent.push(frame.delta) > samples) recent.shift();
          return predict(frame, recent.length ? meanWithoutStalls(recent) : FIRST_GUESS_MS);
        }),
      );
    });
}

function meanWithoutStalls(deltas: readonly number[]): number {
  const longest = Math.max(STALL_MS, 4 * median(deltas));
  const typical = deltas.filter((delta) => delta <= longest);
  return typical.reduce((sum, delta) => sum + delta) / typical.length;
}

function predict(frame: Frame, nextDelta: number): FramePrediction {
  return {
    frame,
    nextDelta,
    timeAfter(frames: number): number {
      requireNonNegative('timeAfter', 'frames', frames);
      return frame.time + frames * nextDelta;
    },
  };
}
