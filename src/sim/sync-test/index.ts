// `syncTest` proves a game deterministic by running each tick many times and comparing the results.
// Start at sync-test.ts. passes.ts and idle-pass.ts play the game, checked-runner.ts checks each
// tick, and globals-sandbox.ts replaces `Math.random` and the clocks meanwhile. inputs.ts and
// examples.ts make what is played, and client-pass.ts plays it as a server's clients would.

export { SyncError, type SyncFault, type SyncWarning } from './sync-error';
export { type SyncReport, syncTest, type SyncTestOptions } from './sync-test';
