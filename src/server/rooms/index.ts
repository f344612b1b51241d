export { Directory } from './room-registry';
export { serveRooms } from './serve-rooms';
