export { type FrameCost, type SlotCost, type SpikeOptions, spikes } from './frame-costs';
export { type FrameStats, frameStats, type FrameStatsOptions } from './frame-stats';
export { createOverlay, type Overlay, type OverlayOptions } from './overlay';
export type { Stage } from '../loop/observers';
export { createProfiler, type Profiler, type ProfilerOptions, type Scope } from './profiler';
export type { ProfileRow } from './section';
export { createStopwatch, type Stopwatch, type TimingOptions } from './stopwatch';
