// The contract between a game and the library: a `Simulation`, and what its `step` receives. Start
// at `defineSimulation` in simulation.ts.

export type { Game } from './game';
export type { GameEvent } from './game-event';
export {
  type Context,
  defineSimulation,
  requireSeat,
  requireSimulation,
  type Seat,
  type SeatStatus,
  type Simulation,
  type SimulationDefinition,
  type ValidatedSimulation,
} from './simulation';
