/** A map of square cells, each open or a wall. */
export interface Grid {
  readonly width: number;
  readonly height: number;
  /** One number a cell, at `y * width + x`: 0 is open, and anything else a wall. */
  readonly walls: ArrayLike<number>;
}

/** A place on a {@link Grid}: its column and its row, from 0. */
export interface Cell {
  readonly x: number;
  readonly y: number;
}

/** The length of a shortest path across open ground, for two distances that are not negative. */
export function octileDistance(across: number, along: number): number {
  return across + along + (Math.SQRT2 - 2) * Math.min(across, along);
}
