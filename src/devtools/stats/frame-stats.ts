import { Observable } from 'rxjs';
import { subscribeFor, tryOrReport } from '../../internal/emitter';
import { RingBuffer } from '../../internal/util';
import { fail, requireKnownOptions, requireWhole } from '../../internal/validate';
import { type Loop, requireLoop } from '../../loop/core';

/**
 * Statistics of a loop's recent frames. A frame's time is the wall time since the previous frame,
 * in milliseconds. All figures but `frames` and `dropped` cover the window.
 */
export interface FrameStats {
  /** Frames measured since subscription. */
  readonly frames: number;
  /** Game time given up in stalls since subscription. */
  readonly dropped: number;
  /** The mean frame rate. */
  readonly fps: number;
  readonly min: number;
  readonly mean: number;
  readonly max: number;
  /** The time that 95% of the frames did not exceed (nearest rank). */
  readonly p95: number;
  readonly p99: number;
  /** The frame rate of the slowest 1% of the frames, or of the slowest one. */
  readonly onePercentLow: number;
  readonly ticksPerFrame: number;
}

export interface FrameStatsOptions {
  /** How many frames the figures cover, at most 100,000; 300 by default. */
  window?: number;
  /** Frames between two values; 1 by default. Each value sorts the window. */
  every?: number;
}

interface Sample {
  readonly delta: number;
  readonly ticks: number;
}

/** The longest window, in frames. */
const MAX_WINDOW_FRAMES = 100_000;

/**
 * A loop's frame statistics, at the end of its frames. A frame without length, such as the first
 * after `start`, is not counted.
 *
 *     deltas                            0   10   30   20
 *     frameStats(loop, { window: 2 })       100  50   40     (fps)
 */
export function frameStats(loop: Loop, options: FrameStatsOptions = {}): Observable<FrameStats> {
  const runner = requireLoop('frameStats', loop);
  requireKnownOptions('frameStats', options, ['window', 'every']);
  const { window = 300, every = 1 } = options;
  requireWhole('frameStats', 'window', window, 1);
  if (window > MAX_WINDOW_FRAMES)
    fail('frameStats', 'window', `at most ${MAX_WINDOW_FRAMES}`, window);
  requireWhole('frameStats', 'every', every, 1);

  return new Observable((subscriber) => {
    const samples = new RingBuffer<Sample>(window);
    let [frames, dropped, delta, ticks] = [0, 0, 0, 0];
    subscribeFor(subscriber, loop.dropped$, (time) => (dropped += time));
    return runner.observers.add({
      frameStarted: (_index, length) => (delta = length),
      tickEnded: () => ticks++,
      frameEnded: () => {
        if (delta) samples.add({ delta, ticks });
        ticks = 0;
        if (!delta || ++frames % every) return;
        tryOrReport(() => subscriber.next({ frames, dropped, ...summarise(samples.toArray()) }));
      },
    });
  });
}

function summarise(samples: readonly Sample[]): Omit<FrameStats, 'frames' | 'dropped'> {
  const count = samples.length;
  const sorted = new Float64Array(samples.map(({ delta }) => delta)).sort();
  const percentile = (percent: number): number => sorted[Math.ceil((count * percent) / 100) - 1]!;
  const mean = meanOf(sorted);
  return {
    fps: 1000 / mean,
    min: sorted[0]!,
    mean,
    max: sorted[count - 1]!,
    p95: percentile(95),
    p99: percentile(99),
    onePercentLow: 1000 / meanOf(sorted.subarray(count - Math.ceil(count / 100))),
    ticksPerFrame: samples.reduce((sum, { ticks }) => sum + ticks, 0) / count,
  };
}

function meanOf(deltas: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < deltas.length; i++) sum += deltas[i]!;
  return sum / deltas.length;
}
