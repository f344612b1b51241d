// Writes a stretch of a recording as a Vitest file. Start at compose-test.ts, which lays the file
// out from input-rows.ts, output-rows.ts and diagram-text.ts. write-test.ts plays the game to get
// its values, where the overlay has them already.

export { composeTest, type TestParts } from './compose-test';
export { type GameImport, MAX_TEST_TICKS, readGameImport } from './test-options';
export { writeTest, type WriteTestOptions } from './write-test';
