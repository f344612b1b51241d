// Seeded random numbers whose state can be saved. random.ts has the API, and pcg32.ts the
// generator. Replays depend on the sequence, so it can never change.

export type { RandomState } from './pcg32';
export { createRandom, type Random, restoreRandom } from './random';
