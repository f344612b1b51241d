export { RoomRegistry } from './room-registry';
export { serveRooms } from './serve-rooms';
