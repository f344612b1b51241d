import type { Levels } from './levels';

/**
 * The camera and blend of one frame. `distances` and `hysteresis` are as `readLevels` returns them.
 */
export interface BatchView extends Levels {
  /** The frame's alpha, from 0 to 1. */
  readonly alpha: number;
  /**
   * The frustum's six planes as Babylon has them: a unit normal that points inwards, then `d`.
   * Without planes, nothing is culled.
   */
  readonly planes: Float32Array | undefined;
  readonly eye: { readonly x: number; readonly y: number; readonly z: number };
  /** The radius of a sphere about the mesh's origin that holds its bounding box, before scaling. */
  readonly radius: number;
}

/** The bucket of a row that is culled. */
export const HIDDEN = 255;

/** Makes a sphere a little larger than its mesh, so that rounding never hides what is in view. */
export const RADIUS_MARGIN = 1.001;

/**
 * A counting sort of rows, in two passes over a `BatchSpace`. A row's bucket is twice its level,
 * plus one if its scale mirrors it.
 */
export interface BatchKernel {
  /** Culls each row and picks its bucket. Fills `buckets`, and adds to `counts` and `bounds`. */
  classify(count: number, view: BatchView): void;
  /** Writes the matrix, colour and id of each visible row, at its bucket's cursor. */
  gather(count: number): void;
}
