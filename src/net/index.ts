// Network play. On a server, room/ runs the match and client/ predicts it. Between peers, rollback/
// runs the match and signaling/ connects them. Both rest on session/, wire/ and transport/.

export {
  type Client,
  type ClientStats,
  type ClientStatus,
  type Misprediction,
  predict,
  type PredictOptions,
} from './client';
export type { SyncedTime } from './clock-sync';
export {
  type Desync,
  type DesyncDifference,
  type PeerMatch,
  type Peers,
  type PeerStats,
  type PeerStatus,
  rollback,
  type RollbackOptions,
} from './rollback';
export {
  host,
  type HostOptions,
  type Room,
  type RoomSettings,
  type RoomStats,
  type RoomStatus,
} from './room';
export type { DownloadProgress, SeatClaim } from './session';
export {
  type IceServer,
  type Meeting,
  meetPeers,
  type MeetPeersOptions,
  type Via,
} from './signaling';
export {
  createSnapshotBuffer,
  type PoseGap,
  type SnapshotBuffer,
  type SnapshotBufferOptions,
} from './smoothing';
export {
  type ConnectionLimits,
  type Connector,
  connectWebSocket,
  fromMessagePort,
  type MatchLimits,
  type MessagePortLike,
  NetError,
  type NetFault,
  type Transport,
  type WebSocketLike,
  type WebSocketOptions,
} from './transport';
