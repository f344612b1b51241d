// Deterministic simulations: rules that can be saved, replayed and rolled back.
// definition/ says what a game is, runner/ steps one, and drivers/ runs one on a loop.

export type { CommandOutcome } from './commands';
export {
  type CollectionRules,
  type Command,
  type Context,
  defineSimulation,
  type EventTypes,
  eventTypes,
  type Game,
  type GameEvent,
  type GameTypes,
  type Parser,
  type Profile,
  type Replication,
  type ReportedEvent,
  type UndeclaredEvent,
  type Seat,
  type SeatStatus,
  serverOnly,
  type Simulation,
  type SimulationDefinition,
  type SyncHooks,
} from './definition';
export {
  blendStates,
  type Driver,
  type EventReport,
  type LocalMatch,
  type LocalStats,
  type LocalStatus,
  type Match,
  type Playback,
  type PlaybackOptions,
  type PlaybackStats,
  type PlaybackStatus,
  playReplay,
  simulate,
  type SimulateOptions,
  type TickStates,
} from './drivers';
export {
  createKillCam,
  type Entity,
  type Hit,
  type KillCam,
  type KillCamFrame,
  type KillCamOptions,
  type KillCamPlayOptions,
  type Ray,
  type Shape,
} from './entities';
export {
  type Field,
  field,
  type InputLayout,
  inputLayout,
  type InputLayoutOptions,
  type InputOf,
} from './input';
export {
  formatReplay,
  type Mismatch,
  parseReplay,
  type Replay,
  ReplayError,
  type ReplayVerdict,
  verifyReplay,
} from './replay';
export {
  createRunner,
  type Runner,
  type RunnerOptions,
  type Snapshot,
  type RunnerStepOptions,
} from './runner';
export { SaveError } from './saves';
export { copyState } from './state';
export {
  SyncError,
  type SyncFault,
  type SyncReport,
  syncTest,
  type SyncTestOptions,
  type SyncWarning,
} from './sync-test';
