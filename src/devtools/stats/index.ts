// Measurements that need no page: frame rates (frame-stats.ts), the cost of slow frames
// (frame-costs.ts) and a stopwatch.

export {
  type FrameCost,
  frameCosts,
  type SlotCost,
  type SpikeOptions,
  spikes,
} from './frame-costs';
export { type FrameStats, frameStats, type FrameStatsOptions } from './frame-stats';
export { createStopwatch, readNow, type Stopwatch, type TimingOptions } from './stopwatch';
