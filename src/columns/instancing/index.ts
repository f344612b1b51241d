// Turns a table's poses into instance matrices. compose-matrices.ts blends every row, and
// batcher.ts also culls the rows and sorts them by level of detail. Each kernel exists twice: as
// WebAssembly SIMD in assembly/, and as JavaScript in a *-scalar.ts file.

export type { BatchView } from './batch-kernel';
export { type Batch, type Batcher, createBatcher } from './batcher';
export { composeMatrices } from './compose-matrices';
export { LastMove } from './last-move';
export { levelAt, type LevelOptions, type Levels, readLevels } from './levels';
