// Time without a loop: clocks, frames and the fixed timestep, the scheduler of timers, time effects
// and the operators on frames. The loop is built from these.

export { backgroundClock, type BackgroundClockOptions, displayClock, timerClock } from './clocks';
export {
  curve,
  type CurveKey,
  type CurveOptions,
  pulse,
  type PulseOptions,
  ramp,
  type RampOptions,
  slowMotion,
  type SlowMotionOptions,
  type TimeEffect,
} from './effects';
export type { Clock, Frame, RenderFrame, StepOptions, Tick } from './frames';
export {
  adaptiveStep,
  type AdaptiveStepOptions,
  blend,
  clampDelta,
  fixedStep,
  type FramePrediction,
  type Lerp,
  limitRate,
  predictFrames,
  scaleTime,
  scanSteps,
  smoothDelta,
  type SmoothDeltaOptions,
  snapDelta,
  type StatePair,
  type StepWindow,
  toFrames,
} from './operators';
