// The plain operators over frames. They need no loop: a clock, `toFrames`, `fixedStep`, `scanSteps`
// and `blend` make a whole game loop as one pipeline.
export { adaptiveStep, type AdaptiveStepOptions } from './adaptive-step';
export { blend, type Lerp } from './blend';
export { clampDelta } from './clamp-delta';
export { fixedStep, type StepWindow } from './fixed-step';
export { limitRate } from './limit-rate';
export { type FramePrediction, predictFrames } from './predict-frames';
export { scaleTime } from './scale-time';
export { scanSteps, type StatePair } from './scan-steps';
export { smoothDelta, type SmoothDeltaOptions } from './smooth-delta';
export { snapDelta } from './snap-delta';
export { toFrames } from './to-frames';
