import { defer, map, type OperatorFunction } from 'rxjs';
import { requireKnownOptions, requireNonNegative } from '../../internal/validate';
import {
  FixedTimestep,
  type Frame,
  FrameCounter,
  readStepOptions,
  type StepOptions,
  type Tick,
} from '../frames';

/** The ticks that fell due in one frame. */
export interface StepWindow {
  readonly frame: Frame;
  readonly ticks: readonly Tick[];
  /** How far the frame is past the latest tick, in steps: 0 to 1. */
  readonly alpha: number;
  /** Time given up in this frame because of a stall. */
  readonly dropped: number;
}

/**
 * Cuts frames of any length into ticks of one length, and emits each frame's ticks together.
 * Tick `n` has the time `(n + 1) * step` exactly, whatever the frames were.
 *
 *     deltas                    0    4    8    25
 *     fixedStep({ step: 10 })
 *       ticks' times            []   []   [10] [20, 30]
 *       alpha                   0    0.4  0.2  0.7
 */
export function fixedStep(options: StepOptions = {}): OperatorFunction<Frame, StepWindow> {
  requireKnownOptions('fixedStep', options, ['hz', 'step', 'maxDelta', 'stall']);
  const settings = readStepOptions('fixedStep', options);

  return (frames) =>
    defer(() => {
      const counter = new FrameCounter();
      const timestep = new FixedTimestep(settings, counter);
      return frames.pipe(
        map((frame) => {
          requireNonNegative('fixedStep', "a frame's delta", frame.delta);
          timestep.feed(frame.delta, frame.timestamp);
          const ticks: Tick[] = [];
          while (timestep.next()) ticks.push(counter.frame());
          return { frame, ticks, alpha: timestep.alpha, dropped: timestep.dropped };
        }),
      );
    });
}
