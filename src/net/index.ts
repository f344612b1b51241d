export type { SyncedTime } from './clock-sync/clock-types';
export { connectWebSocket, type WebSocketOptions } from './transport/connect-web-socket';
export { host } from './room/host';
export type { ConnectionLimits, MatchLimits } from './transport/limits';
export { meetPeers } from './signaling/meet-peers';
export type { IceServer, Meeting, MeetPeersOptions, Via } from './signaling/meeting-types';
export { fromMessagePort, type MessagePortLike } from './transport/message-port';
export { NetError, type NetFault } from './transport/net-error';
export { predict } from './client/predict';
export type {
  Client,
  ClientStats,
  ClientStatus,
  DownloadProgress,
  Misprediction,
  PoseGap,
  PredictOptions,
  SeatClaim,
} from './client/predict-types';
export type { HostOptions, Room, RoomSettings, RoomStats, RoomStatus } from './room/room-types';
export {
  createSnapshotBuffer,
  type SnapshotBuffer,
  type SnapshotBufferOptions,
} from './smoothing/snapshot-buffer';
export type { Connector, Transport } from './transport/transport';
export { rollback } from './rollback/rollback';
export type {
  Desync,
  PeerMatch,
  Peers,
  PeerStats,
  PeerStatus,
  RollbackOptions,
} from './rollback/rollback-types';
export type { WebSocketLike } from './transport/web-socket';
