export type { RandomState } from './pcg32';
export { createRandom, type Random, restoreRandom } from './random';
