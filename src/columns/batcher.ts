export type { Batch, Batcher, BatcherOptions, BatchView } from './batcher-types';
