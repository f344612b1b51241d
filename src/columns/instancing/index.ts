export { type Batch, type Batcher, type BatchView, createBatcher } from './batcher';
export { composeMatrices } from './compose-matrices';
export { LastMove } from './last-move';
export { levelAt, type LevelOptions, type Levels, readLevels } from './levels';
