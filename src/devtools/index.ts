// Tools for seeing where a loop's time goes: statistics as streams (stats/), a profiler (profiler/)
// and an overlay on the page (overlay/). The recorder is here for users too, and lives in src/recording.

export type { Stage } from '../loop/schedule';
export { recorded, recordedValue, traced } from '../recording/channels';
export { RecordingError } from '../recording/format';
export {
  createRecorder,
  type Recorder,
  type RecorderOptions,
  type RecorderStatus,
} from '../recording/recorder';
export { listSlots, type SlotInfo } from './order';
export { createOverlay, type Overlay, type OverlayOptions } from './overlay';
export {
  createProfiler,
  type Profiler,
  type ProfilerOptions,
  type ProfileRow,
  type Scope,
} from './profiler';
export {
  createStopwatch,
  type FrameCost,
  type FrameStats,
  frameStats,
  type FrameStatsOptions,
  type SlotCost,
  type SpikeOptions,
  spikes,
  type Stopwatch,
  type TimingOptions,
} from './stats';
