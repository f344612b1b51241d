// Servers for Node: many rooms (rooms/) or signalling for peers (signaling/), behind a WebSocket
// endpoint (ws/).

export type { Refusal, ServerStats, SlowRoom } from './metrics';
export {
  type NamedRoom,
  type RoomFailure,
  type RoomRequest,
  type RoomServer,
  type RoomServerLimits,
  type RoomStore,
  serveRooms,
  type ServeRoomsOptions,
} from './rooms';
export {
  type PeerServer,
  type PeerServerLimits,
  servePeers,
  type ServePeersOptions,
} from './signaling';
export type { ConnectionRequest, EndpointLimits, EndpointOptions } from './ws';
