// Marble tests for loops. Start at marbles.ts: it parses a diagram (diagram.ts), plays it
// (marble-test.ts, or after-recording.ts) and compares the recordings with the rows (assert-rows.ts).
// A diagram's `seat` rows play a simulation through marble-match.ts, and its `key`, `axis` and
// `stick` rows become input in control-rows.ts.

export type { AfterRecording } from './after-recording';
export type { MarbleContext } from './context';
export { drawAxis, drawKey, drawStick } from './control-marks';
export { restingTrack, type Track, tracksOf } from './control-tracks';
export { LISTED } from './legend';
export type { MarbleMatchOptions } from './marble-match';
export { type MarbleOptions, marbles } from './marbles';
