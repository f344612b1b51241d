export {
  DIRECTORY_OPTIONS,
  type NamedRoom,
  type RoomFailure,
  RoomRegistry,
  type RoomServerLimits,
  type ServeRoomsOptions,
  usualDirectoryLimits,
} from './room-registry';
export { type RoomServer, serveRooms } from './serve-rooms';
