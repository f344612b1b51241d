export {
  REGISTRY_OPTIONS,
  type NamedRoom,
  type RoomFailure,
  RoomRegistry,
  type RoomServerLimits,
  type ServeRoomsOptions,
  defaultRegistryLimits,
} from './room-registry';
export { type RoomServer, serveRooms } from './serve-rooms';
