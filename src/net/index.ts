export type { SyncedTime } from './clock-types';
export { connectWebSocket, type WebSocketOptions } from './connect-web-socket';
export { host } from './host';
export type { ConnectionLimits, MatchLimits } from './limits';
export { meetPeers } from './meet-peers';
export type { IceServer, Meeting, MeetPeersOptions, Via } from './meeting-types';
export { fromMessagePort, type MessagePortLike } from './message-port';
export { NetError, type NetFault } from './net-error';
export { predict } from './predict';
export type {
  Client,
  ClientStats,
  ClientStatus,
  DownloadProgress,
  Misprediction,
  PoseGap,
  PredictOptions,
  SeatClaim,
} from './predict-types';
export type { HostOptions, Room, RoomSettings, RoomStats, RoomStatus } from './room-types';
export {
  createSnapshotBuffer,
  type SnapshotBuffer,
  type SnapshotBufferOptions,
} from './snapshot-buffer';
export type { Connector, Transport } from './transport';
export { rollback } from './rollback';
export type {
  Desync,
  PeerMatch,
  Peers,
  PeerStats,
  PeerStatus,
  RollbackOptions,
} from './rollback-types';
export type { WebSocketLike } from './web-socket';
