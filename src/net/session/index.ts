// Seats and reconnection, shared by rooms and by rollback. A guest's `ClientConnection` talks to
// the host's `SessionManager`; start at either. handshake.ts defines their messages.
//
//     guest                                     host
//       ── hello: game, token, profile ──────▶    finds the token's seat, or a free one
//       ◀── welcome: seat, token ─────────────    the seat is offered
//       ── the driver's first message ───────▶    the seat is kept through breaks
//       ── ping ─────────────────────────────▶
//       ◀── pong ─────────────────────────────    gives the round trip and the host's clock
//       ── commands ─────────────────────────▶    see commands/index.ts
//       ◀── outcomes ─────────────────────────
//       ── leave ────────────────────────────▶    frees the seat, or else
//       ◀── final events, goodbye: result ────    the host ends the session
//
// After a break, the guest starts again with a hello. A page must have its token before it answers
// the welcome, or a reload could not take the seat back. seat-token.ts holds the token, and
// seat-store.ts keeps it over a reload.
//
// A spectator has a session like a player's, without a seat. A host knows each token by its hash,
// which is all that a save holds, so a restored host takes the old tokens.
export type { ReceivedCommand, SentCommand } from '../commands';
export {
  CHUNK_REQUEST_INTERVAL_MS,
  chunkOf,
  Download,
  type DownloadProgress,
  MAX_CHUNKS_IN_FLIGHT,
  MAX_CHUNKS_PER_REQUEST,
  MAX_CHUNKS_PER_SECOND,
  MAX_SNAPSHOT_BYTES,
} from './chunked-transfer';
export { ClientConnection } from './client-connection';
export { Departures } from './departures';
export {
  FINAL_PART_BYTES,
  type FinalEvents,
  FinalEventsReader,
  MAX_FINAL_PARTS,
  splitIntoParts,
} from './final-events';
export {
  type Goodbye,
  goodbyeToError,
  GUEST_MESSAGES,
  guestMessages,
  HOST_MESSAGES,
  type HostMessage,
  hostMessages,
  type Identity,
  isGoodbye,
  PROTOCOL_VERSION,
  refuse,
  requireResult,
  type Welcome,
  type WelcomeMessage,
} from './handshake';
export { keepAwake } from './keep-awake';
export { LimitedTransport } from './limited-transport';
export { afterFrameTicks, beforeFrameTicks, isStarted, steerLoop } from './loop-hooks';
export type { GuestProfile } from './profile';
export { CLOSED_MARKER, storageKeyPrefix, withStorage } from './seat-store';
export { createSecretIn, type SeatClaim, type SeatStart, streamClaims } from './seat-token';
export { createSeed, createToken } from './secrets';
export type { Session } from './session-config';
export { SessionManager } from './session-manager';
