// The contract between a game and the library: a `Simulation`, and what its `step` receives. Start
// at `defineSimulation` in simulation.ts.

export {
  type Context,
  defineSimulation,
  type GameEvent,
  requireSeat,
  requireSimulation,
  type Seat,
  type SeatStatus,
  type Simulation,
  type SimulationDefinition,
  type ValidatedSimulation,
} from './simulation';
