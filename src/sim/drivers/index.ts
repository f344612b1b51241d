export { BaseMatch, requireMatchLoop } from './base-match';
export { blendStates } from './blend-states';
export type { Driver, EventReport, Match, TickStates } from './match';
export {
  type Playback,
  type PlaybackOptions,
  type PlaybackStats,
  type PlaybackStatus,
  playReplay,
} from './play-replay';
export {
  type LocalMatch,
  type LocalStats,
  type LocalStatus,
  simulate,
  type SimulateOptions,
} from './simulate';
export { SnapshotRing, stillStates } from './snapshot-ring';
