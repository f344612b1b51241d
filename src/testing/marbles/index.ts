// Marble tests for loops. Start at marbles.ts: it parses a diagram (diagram.ts), plays it
// (marble-test.ts) and compares the recordings with the rows (assert-rows.ts).

export { type MarbleContext, type MarbleOptions, marbles } from './marbles';
