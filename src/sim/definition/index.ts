// The contract between a game and the library: a `Simulation`, and what its `step` receives. Start
// at simulation.ts. define-simulation.ts infers a game's types, and require-simulation.ts checks a
// game for every call that takes one.

export { defineSimulation, hasStep, type SimulationDefinition } from './define-simulation';
export type { Game } from './game';
export {
  type EventTypes,
  eventTypes,
  type GameEvent,
  type ReportedEvent,
  type UndeclaredEvent,
} from './game-event';
export type {
  Command,
  CommandOfType,
  DataArgument,
  GameTypes,
  GivenCommand,
  PlayerCommandType,
  Profile,
  StateOrView,
  ViewOf,
} from './game-types';
export {
  type CheckedBy,
  type CommandParsers,
  type GivenTo,
  isSchema,
  isServerOnly,
  type Parser,
  type ServerOnly,
  serverOnly,
  type StandardSchemaLike,
} from './parser';
export { type CollectionRules, type FieldRule, hasView, type Replication } from './replication';
export {
  MAX_COMMAND_TYPE_LENGTH,
  MAX_SEATS,
  requireSeat,
  requireSimulation,
  type ValidatedSimulation,
} from './require-simulation';
export type { Seat, SeatStatus } from './seat';
export type { Context, Simulation, SyncHooks } from './simulation';
