// Marble tests for loops. Start at marbles.ts: it parses a diagram (diagram.ts), plays it
// (marble-test.ts) and compares the recordings with the rows (assert-rows.ts). A diagram's `seat`
// rows play a simulation through marble-match.ts.

export type { MarbleMatchOptions } from './marble-match';
export { type MarbleContext, type MarbleOptions, marbles } from './marbles';
