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
