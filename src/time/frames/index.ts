export { FixedTimestep } from './fixed-timestep';
export { type Clock, type Frame, type RenderFrame, type Tick, TOLERANCE_MS } from './frame';
export { FrameCounter } from './frame-counter';
export { readStepOptions, type StepOptions, type StepSettings } from './step-options';
