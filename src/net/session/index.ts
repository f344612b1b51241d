export {
  Download,
  type DownloadProgress,
  MAX_IN_FLIGHT,
  MAX_PULL,
  MAX_SNAPSHOT_BYTES,
  PIECE_RATE,
  pieceOf,
  PULL_INTERVAL_MS,
} from './chunked-transfer';
export { HostLink } from './client-connection';
export { Departures, type LastWords } from './departures';
export { LastWordsReader, MAX_PARTS, PART_BYTES, split } from './final-events';
export {
  errorOf,
  fromHost,
  type Goodbye,
  GUEST,
  HOST,
  type HostMessage,
  type Identity,
  isGoodbye,
  PROTOCOL,
  refuse,
  type Welcome,
} from './handshake';
export { keepAwake } from './keep-awake';
export { Guard } from './limited-transport';
export { afterTicks, beforeTicks, isStarted, steerLoop } from './loop-hooks';
export { type SeatClaim, streamClaims } from './seat-claims';
export { createSecretIn, type SeatStart } from './seat-token';
export { createSeed, createToken } from './secrets';
export { type Occupant, Seating } from './session-manager';
