export { type Mismatch, ReplayCursor } from './cursor';
export { formatReplay } from './format';
export { Keyframes } from './keyframes';
export { ReplayError } from './line-reader';
export { parseReplay } from './parse';
export { CHECKSUM_INTERVAL_TICKS, Recorder } from './recorder';
export { type Replay, ReplayData, requireReplay } from './replay';
export { type ReplayVerdict, verifyReplay } from './verify';
