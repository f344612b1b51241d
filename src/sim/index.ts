export { blendStates } from './blend-states';
export { copyState } from './copy-state';
export type { Driver, EventReport, Match, TickStates } from './driver-types';
export type { Entity, Hit, Ray, Shape } from './entity';
/** The kinds of field that an {@link inputLayout} is made of. */
export * as field from './field';
export type { Field } from './field-node';
export {
  type InputLayout,
  inputLayout,
  type InputLayoutOptions,
  type InputOf,
} from './input-layout';
export type { Replay } from './replay';
export type { Mismatch } from './replay-cursor';
export { formatReplay } from './replay-format';
export { ReplayError } from './replay-line';
export { parseReplay } from './replay-parse';
export {
  type Playback,
  type PlaybackOptions,
  type PlaybackStats,
  type PlaybackStatus,
  playReplay,
} from './replay-play';
export { type ReplayVerdict, verifyReplay } from './replay-verify';
export { createRunner } from './runner';
export type { Runner, RunnerOptions, Snapshot } from './runner-types';
export {
  type LocalMatch,
  type LocalStats,
  type LocalStatus,
  simulate,
  type SimulateOptions,
} from './simulate';
export {
  type Context,
  defineSimulation,
  type GameEvent,
  type Seat,
  type SeatStatus,
  type Simulation,
  type SimulationDefinition,
} from './simulation';
export { SyncError, type SyncFault } from './sync-error';
export { type SyncReport, syncTest, type SyncTestOptions, type SyncWarning } from './sync-test';
