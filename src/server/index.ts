export { servePeers } from './serve-peers';
export { serveRooms } from './serve-rooms';
export type { Refusal, ServerStats, SlowRoom } from './stats-types';
export type {
  ConnectionRequest,
  EndpointLimits,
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
