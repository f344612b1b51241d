// Records a match as its seed and inputs, writes and reads the replay file, and plays it back.
// Start at replay.ts for the data, and at format.ts for the file. Every release must open every format.
// parse.ts reads a file, and refuses a bad line through line-reader.ts.

export { type Mismatch, ReplayCursor } from './cursor';
export { FILE_MARKER, formatReplay, toAscii } from './format';
export { Keyframes } from './keyframes';
export { escapeControls, ReplayError } from './line-reader';
export { parseReplay } from './parse';
export { CHECKSUM_INTERVAL_TICKS, Recorder } from './recorder';
export {
  findGameMismatch,
  type GameIdentity,
  identityOf,
  quote,
  type Replay,
  ReplayData,
  requireReplay,
} from './replay';
export { type ReplayVerdict, verifyReplay } from './verify';
