import type { Recording } from '../../recording/format';
import type { StepSettings } from '../../time/frames';
import { formatMs } from '../harness';

/** The timing of one run's frames. */
export interface FramePlan {
  readonly name: string;
  /** The clock's first reading. */
  readonly origin: number;
  /** Returns the time of the frame that follows the frame at `time`. */
  next(time: number): number;
  /** Whether the clock now and then jumps by time that the loop never sees. */
  readonly skips?: boolean;
}

/** A run that takes its frames from a recording, and so is the very game that was recorded. */
export interface RecordedPlan {
  readonly name: string;
  readonly recording: Recording;
}

export type RunPlan = FramePlan | RecordedPlan;

/** A stall lasts at most this long, however much `maxDelta` allows. */
const MAX_STALL_MS = 1000;
const MEAN_STALL_INTERVAL_MS = 700;

/** One frame for each tick: the run that the others are compared with. */
export function referencePlan({ step }: StepSettings): FramePlan {
  return { name: 'one frame a tick', origin: 0, next: (time) => time + step };
}

/** The recording's own frames, if there is one with these settings, or else one frame a tick. */
export function closestPlan(settings: StepSettings, recording: Recording | undefined): RunPlan {
  const fits =
    recording?.settings.step === settings.step && recording.settings.maxDelta === settings.maxDelta;
  return fits ? { name: 'the recorded frames', recording } : referencePlan(settings);
}

export function evenPlan(fps: number): FramePlan {
  return { name: `${fps} fps`, origin: 1000, next: (time) => time + 1000 / fps };
}

/** An even run and a jittery run for each frame rate, and a run that stalls before every input. */
export function otherPlans(
  settings: StepSettings,
  rates: readonly number[],
  seed: number,
  inputTimes: readonly number[],
): FramePlan[] {
  const stall = Math.min(settings.maxDelta, MAX_STALL_MS);
  const jittery = (fps: number): FramePlan => {
    const random = seededRandom(seed + Math.round(fps * 7919));
    const period = 1000 / fps;
    return {
      name: `${fps} fps with jitter and stalls (seed ${seed})`,
      origin: 2000,
      skips: true,
      next: (time) => {
        const stalls = random() < period / MEAN_STALL_INTERVAL_MS;
        return time + (stalls ? stall * (0.5 + random() / 2) : period * (0.5 + random()));
      },
    };
  };
  return [...rates.map(evenPlan), ...rates.map(jittery), stallingPlan(settings, inputTimes)];
}

/** Ends a long frame at each input, which puts the input as far ahead of its tick as it can be. */
export function stallingPlan({ maxDelta }: StepSettings, inputTimes: readonly number[]): FramePlan {
  const stall = Math.min(maxDelta, MAX_STALL_MS);
  const stops = [...inputTimes].sort((a, b) => b - a);
  return {
    name: `stalls of up to ${formatMs(stall)}`,
    origin: 3000,
    skips: true,
    next: (time) => {
      while (stops.length && stops.at(-1)! <= time) stops.pop();
      const stop = stops.at(-1) ?? Infinity;
      // Halving the remaining time keeps the frame before an input from being a short one.
      return stop - time <= stall ? stop : time + Math.min(stall, (stop - time) / 2);
    },
  };
}

/** A linear congruential generator, from 0 up to 1. Its high bits are plenty for jitter. */
function seededRandom(seed: number): () => number {
  let state = seed >>> 0;
  return () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
}
