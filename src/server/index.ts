export { servePeers } from './serve-peers';
export { serveRooms } from './serve-rooms';
export type { Refusal, ServerStats } from './stats-types';
export type {
  ConnectionRequest,
  EndpointOptions,
  NamedRoom,
  PeerServer,
  PeerServerLimits,
  RoomFailure,
  RoomServer,
  RoomServerLimits,
  ServeRoomsOptions,
  ServePeersOptions,
} from './types';
