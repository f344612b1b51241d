export { blendStates } from './drivers/blend-states';
export { copyState } from './state/copy-state';
export type { Driver, EventReport, Match, TickStates } from './drivers/driver-types';
export type { Entity, Hit, Ray, Shape } from './entities/entity';
/** The kinds of field that an {@link inputLayout} is made of. */
export * as field from './input/field';
export type { Field } from './input/field-node';
export {
  type InputLayout,
  inputLayout,
  type InputLayoutOptions,
  type InputOf,
} from './input/input-layout';
export type { Replay } from './replay/replay';
export type { Mismatch } from './replay/cursor';
export { formatReplay } from './replay/format';
export { ReplayError } from './replay/line-reader';
export { parseReplay } from './replay/parse';
export {
  type Playback,
  type PlaybackOptions,
  type PlaybackStats,
  type PlaybackStatus,
  playReplay,
} from './drivers/play-replay';
export { type ReplayVerdict, verifyReplay } from './replay/verify';
export { createRunner } from './runner/runner';
export type { Runner, RunnerOptions, Snapshot } from './runner/runner-types';
export {
  type LocalMatch,
  type LocalStats,
  type LocalStatus,
  simulate,
  type SimulateOptions,
} from './drivers/simulate';
export {
  type Context,
  defineSimulation,
  type GameEvent,
  type Seat,
  type SeatStatus,
  type Simulation,
  type SimulationDefinition,
} from './definition/simulation';
export { SyncError, type SyncFault } from './sync-test/sync-error';
export {
  type SyncReport,
  syncTest,
  type SyncTestOptions,
  type SyncWarning,
} from './sync-test/sync-test';
