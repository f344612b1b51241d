import type { BatchView } from './batcher-types';

/** The bucket of a row that is culled. */
export const HIDDEN = 255;

/** Makes a sphere a little larger than its mesh, so that rounding never hides what is in view. */
export const RADIUS_MARGIN = 1.001;

/**
 * A counting sort of rows, in two passes over a `BatchSpace`. A row's bucket is twice its level, plus
 * one if its scale mirrors it.
 */
export interface BatchKernel {
  /** Culls each row and picks its bucket. Fills `buckets`, and adds to `counts` and `bounds`. */
  classify(count: number, view: BatchView): void;
  /** Writes the matrix, colour and id of each row that is left, at its bucket's cursor. */
  gather(count: number): void;
}
