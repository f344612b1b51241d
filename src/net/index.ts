export type { SyncedClock } from './clock-types';
export { host } from './host';
export { NetError, type NetFault } from './net-error';
export { predict } from './predict';
export type {
  Client,
  ClientStats,
  ClientStatus,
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
