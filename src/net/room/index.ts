// The authoritative side of a client-server match. A room runs the game, takes each client's inputs
// and sends it snapshots and events. Start at host.ts, whose tick takes from room-input.ts and gives
// to room-output.ts. remote-client.ts holds one player's state, spectator-feed.ts what spectators
// see, room-save.ts the stored format, and room-protocol.ts the messages. The other end is
// ../client, and the handshake and the channel for commands are ../session.
//
//     client                                     room
//       │ ── hello ─────────────────────────────▶ │
//       │ ◀─────────────────────────── welcome ── │  a seat and its token
//       │ ── input ─────────────────────────────▶ │  inputs by tick, and acknowledgements
//       │ ◀────────────────────────── snapshot ── │  a delta of the seat's view, and new events
//       │ ◀───────────────────── chunk, chunk… ── │  a snapshot that is too large for the window
//       │ ◀───────────────────────────── probe ── │  in a silence, to find losses and stay alive
//       │ ◀──────────────────── last…, goodbye ── │  at the end: the missing events, and the reason
//
// A snapshot is never resent, since the next one replaces it. Events and presses are kept until
// they are acknowledged, so each counts once, over any number of connections.

export { createRoom, host } from './host';
export {
  batchCapacity,
  type ByteLayout,
  MAX_BATCH_TICKS,
  MOMENT_STEPS,
  ROOM_MESSAGE_BYTES,
  writeBatch,
} from './input-batch';
export { isolateErrors, isolateRoomErrors } from './isolate-errors';
export { MAX_BASELINES } from './remote-viewer';
export {
  HOST_OPTIONS,
  type HostOptions,
  readRoomSettings,
  type Room,
  type RoomSettings,
  type RoomStats,
  type RoomStatus,
} from './room';
export {
  type ChunkMessage,
  type DatedEvent,
  type EventFields,
  fromClient,
  fromServer,
  lastBatch,
  type LastMessage,
  MAX_CHUNK_BYTES,
  MAX_CHUNKS_AHEAD,
  readWelcomeDetails,
  type RoomMessage,
  type SnapshotMessage,
} from './room-protocol';
export { WaitingPresses } from './waiting-presses';
