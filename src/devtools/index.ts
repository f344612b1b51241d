export { type FrameCost, type SlotCost, type SpikeOptions, spikes } from './stats/frame-costs';
export { type FrameStats, frameStats, type FrameStatsOptions } from './stats/frame-stats';
export { createOverlay, type Overlay, type OverlayOptions } from './overlay/overlay';
export type { Stage } from '../loop/schedule/observers';
export {
  createProfiler,
  type Profiler,
  type ProfilerOptions,
  type Scope,
} from './profiler/profiler';
export type { ProfileRow } from './profiler/profile-entry';
export { createStopwatch, type Stopwatch, type TimingOptions } from './stats/stopwatch';
