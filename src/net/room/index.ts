export { createRoom, host, HOST_OPTIONS, readRoomSettings, ROOM_MESSAGE_BYTES } from './host';
export { batchCapacity, MAX_BATCH_TICKS, writeBatch } from './input-batch';
export { isolateErrors, isolateRoomErrors } from './isolate-errors';
export { MAX_BASELINES } from './remote-client';
export {
  type ChunkMessage,
  type DatedEvent,
  type Events,
  fromClient,
  fromServer,
  lastBatch,
  type LastMessage,
  MAX_CHUNK_BYTES,
  MAX_CHUNKS_AHEAD,
  type RoomMessage,
  type SnapshotMessage,
} from './room-protocol';
export type { HostOptions, Room, RoomSettings, RoomStats, RoomStatus } from './room-types';
export { WaitingPresses } from './waiting-presses';
