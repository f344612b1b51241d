// The contract between a game and the library: a `Simulation`, and what its `step` receives. Start
// at `defineSimulation` in simulation.ts.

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
export type { Seat, SeatStatus } from './seat';
export {
  type Context,
  defineSimulation,
  hasStep,
  MAX_COMMAND_TYPE_LENGTH,
  MAX_SEATS,
  requireSeat,
  requireSimulation,
  type Simulation,
  type SimulationDefinition,
  type SyncHooks,
  type ValidatedSimulation,
} from './simulation';
