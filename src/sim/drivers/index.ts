// A driver runs a simulation on a loop. match.ts has the streams that every driver gives, and
// base-match.ts implements them. The offline drivers are here: start at simulate.ts. The online
// drivers are in src/net.

export { BaseMatch, requireMatchLoop } from './base-match';
export { blendStates } from './blend-states';
export type { Driver, EventReport, Match, TickStates } from './match';
export type { MatchHistory } from './match-history';
export { type AnyMatch, inspectorOf, type MatchInspector, openMatches } from './open-matches';
export type { Settle } from './pending-outcomes';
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
export { SnapshotRing, unblendedStates } from './snapshot-ring';
