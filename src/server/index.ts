export { type PeerServer, servePeers } from './serve-peers';
export { serveRooms } from './serve-rooms';
export type { EndpointOptions, NamedRoom, RoomFailure, RoomServer, ServeOptions } from './types';
