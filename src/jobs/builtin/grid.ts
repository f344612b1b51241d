import { fail, requireObject, requireWhole } from '../../internal/validate';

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

/** 4,096 × 4,096. A search takes 9 bytes a cell. */
const MAX_CELLS = 2 ** 24;

export function requireGrid(call: string, grid: Grid): void {
  requireObject(call, 'grid', grid);
  const { width, height, walls } = grid;
  requireWhole(call, 'grid.width', width, 1);
  requireWhole(call, 'grid.height', height, 1);
  const cells = width * height;
  if (cells > MAX_CELLS) fail(call, "the grid's cells", `at most ${MAX_CELLS}`, cells);
  if (typeof walls?.[0] !== 'number') fail(call, 'grid.walls', 'a flat array of numbers', walls);
  if (walls.length !== cells) {
    fail(call, 'grid.walls.length', `${cells} (${width} × ${height})`, walls.length);
  }
}

/** Checks a cell, and returns its index. */
export function indexOf(call: string, name: string, cell: Cell, { width, height }: Grid): number {
  requireObject(call, name, cell);
  const along = (axis: 'x' | 'y', size: number): number => {
    const value = cell[axis];
    if (Number.isInteger(value) && value >= 0 && value < size) return value;
    return fail(call, `${name}.${axis}`, `a whole number from 0 to ${size - 1}`, value);
  };
  return along('x', width) + along('y', height) * width;
}
