export type { BatchView } from './batch-kernel';
export { type Batch, type Batcher, createBatcher } from './batcher';
export { composeMatrices } from './compose-matrices';
export { LastMove } from './last-move';
export { levelAt, type LevelOptions, type Levels, readLevels } from './levels';
