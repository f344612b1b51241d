export { servePeers } from './signaling/serve-peers';
export { serveRooms } from './rooms/serve-rooms';
export type { Refusal, ServerStats, SlowRoom } from './metrics/stats-types';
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
} from './ws/types';
