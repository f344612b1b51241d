export type { Refusal, ServerStats, SlowRoom } from './metrics';
export { serveRooms } from './rooms';
export { servePeers } from './signaling';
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
  ServePeersOptions,
  ServeRoomsOptions,
} from './ws';
