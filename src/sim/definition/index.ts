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
export {
  type Context,
  defineSimulation,
  hasStep,
  MAX_SEATS,
  requireSeat,
  requireSimulation,
  type Seat,
  type SeatStatus,
  type Simulation,
  type SimulationDefinition,
  type ValidatedSimulation,
} from './simulation';
