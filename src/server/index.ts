export { serveRooms } from './serve-rooms';
export type { NamedRoom, RoomFailure, RoomServer, ServeOptions } from './types';
