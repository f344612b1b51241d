// The units of time that everything else uses: a frame, a tick, their counter, and the fixed
// timestep that cuts frames into ticks.
export {
  FixedTimestep,
  readStepOptions,
  type StepOptions,
  type StepSettings,
} from './fixed-timestep';
export { type Clock, type Frame, type RenderFrame, type Tick, TOLERANCE_MS } from './frame';
export { FrameCounter, restoreCounter, saveCounter, type SavedCounter } from './frame-counter';
