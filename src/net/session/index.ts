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
export { Departures, type FinalEvents } from './departures';
export { FinalEventsReader, MAX_PARTS, PART_BYTES, split } from './final-events';
export {
  errorOf,
  fromHost,
  type Goodbye,
  GUEST_MESSAGES,
  HOST_MESSAGES,
  type HostMessage,
  type Identity,
  isGoodbye,
  PROTOCOL_VERSION,
  refuse,
  type Welcome,
} from './handshake';
export { keepAwake } from './keep-awake';
export { LimitedTransport } from './limited-transport';
export { afterFrameTicks, beforeFrameTicks, isStarted, steerLoop } from './loop-hooks';
export { type SeatClaim, streamClaims } from './seat-claims';
export { createSecretIn, type SeatStart } from './seat-token';
export { createSeed, createToken } from './secrets';
export { type Session, SessionManager } from './session-manager';
