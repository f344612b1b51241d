export {
  type Context,
  defineSimulation,
  type Game,
  type GameEvent,
  requireSeat,
  requireSimulation,
  type Seat,
  type SeatStatus,
  type Simulation,
  type SimulationDefinition,
} from './simulation';
