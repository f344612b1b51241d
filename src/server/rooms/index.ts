// Many rooms of one game on one loop. Start at serve-rooms.ts. room-registry.ts opens and ends the
// rooms, for Colyseus too, and tick-budget.ts keeps a slow room from delaying the others.
export {
  defaultRegistryLimits,
  type NamedRoom,
  readRegistryOptions,
  REGISTRY_OPTIONS,
  type RoomFailure,
  RoomRegistry,
  type RoomServerLimits,
  type ServeRoomsOptions,
} from './room-registry';
export { type RoomServer, serveRooms } from './serve-rooms';
