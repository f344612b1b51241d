import { fail, requireKnownOptions, requireObject, requireWhole } from '../../internal/validate';
import { OpenList } from './open-list';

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

/** The argument of {@link findPath}. */
export interface PathRequest {
  readonly grid: Grid;
  readonly start: Cell;
  readonly goal: Cell;
  /**
   * The heuristic's multiplier; 1 by default. Up to 1, the path is a shortest one. Above 1, the
   * search is greedier, and the path is at most `weight` times as long as a shortest one.
   */
  readonly weight?: number;
}

/** A path, or the reason why there is none. */
export type PathResult =
  | {
      readonly found: true;
      /** Every cell on the way, with the start first and the goal last. */
      readonly path: Cell[];
      /** A straight step counts 1, and a diagonal one √2. */
      readonly length: number;
    }
  | { readonly found: false; readonly reason: 'start-blocked' | 'goal-blocked' | 'unreachable' };

/** The straight steps, then the diagonal ones. */
const DX = [1, 0, -1, 0, 1, -1, -1, 1];
const DY = [0, 1, 0, -1, 1, 1, -1, -1];

// A cell's mark holds these flags, and in its low three bits the step that reached the cell.
const REACHED = 8;
const CLOSED = 16;

/**
 * A* on a grid, with eight neighbours. A diagonal step needs both cells beside it open, so no
 * corner is cut. The same request always gives the same path. Call it, or run it as a job.
 *
 *     S # G      findPath({ grid, start, goal })
 *     . # .      goes down, across and up:
 *     . . .      { found: true, length: 6, path: [...] }
 */
export function findPath(request: PathRequest): PathResult {
  const call = 'findPath';
  requireObject(call, 'request', request);
  requireKnownOptions(call, request, ['grid', 'start', 'goal', 'weight']);
  const { grid, weight = 1 } = request;
  requireGrid(call, grid);
  const start = readCell(call, 'start', request.start, grid);
  const goal = readCell(call, 'goal', request.goal, grid);
  if (!(Number.isFinite(weight) && weight >= 0)) fail(call, 'weight', 'a number from 0 up', weight);

  if (grid.walls[start]) return { found: false, reason: 'start-blocked' };
  if (grid.walls[goal]) return { found: false, reason: 'goal-blocked' };
  const marks = search(grid, start, goal, weight);
  return marks ? retrace(marks, grid.width, start, goal) : { found: false, reason: 'unreachable' };
}

/** Runs A*, and returns every cell's mark, or undefined if the goal cannot be reached. */
function search(grid: Grid, start: number, goal: number, weight: number): Uint8Array | undefined {
  const { width, height, walls } = grid;
  const marks = new Uint8Array(width * height);
  const costs = new Float64Array(width * height);
  const open = new OpenList();
  const goalX = goal % width;
  const goalY = (goal / width) | 0;

  const reach = (x: number, y: number, step: number, cost: number): void => {
    const cell = y * width + x;
    const mark = marks[cell]!;
    // Sums of the same steps in another order differ in their last bits. Such a path is no better.
    if (mark && (mark >= CLOSED || cost > costs[cell]! - 1e-7)) return;
    marks[cell] = REACHED | step;
    costs[cell] = cost;
    const across = Math.abs(x - goalX);
    const along = Math.abs(y - goalY);
    open.push(cell, cost + weight * (across + along + (Math.SQRT2 - 2) * Math.min(across, along)));
  };

  for (open.push(start, 0); open.size;) {
    const cell = open.pop();
    if (cell === goal) return marks;
    if (marks[cell]! >= CLOSED) continue;
    marks[cell]! |= CLOSED;

    const y = (cell / width) | 0;
    const x = cell - y * width;
    const east = x + 1 < width && !walls[cell + 1];
    const south = y + 1 < height && !walls[cell + width];
    const west = x > 0 && !walls[cell - 1];
    const north = y > 0 && !walls[cell - width];
    const straight = costs[cell]! + 1;
    const diagonal = costs[cell]! + Math.SQRT2;
    if (east) reach(x + 1, y, 0, straight);
    if (south) reach(x, y + 1, 1, straight);
    if (west) reach(x - 1, y, 2, straight);
    if (north) reach(x, y - 1, 3, straight);
    if (south && east && !walls[cell + width + 1]) reach(x + 1, y + 1, 4, diagonal);
    if (south && west && !walls[cell + width - 1]) reach(x - 1, y + 1, 5, diagonal);
    if (north && west && !walls[cell - width - 1]) reach(x - 1, y - 1, 6, diagonal);
    if (north && east && !walls[cell - width + 1]) reach(x + 1, y - 1, 7, diagonal);
  }
  return undefined;
}

function retrace(marks: Uint8Array, width: number, start: number, goal: number): PathResult {
  let [x, y] = [goal % width, (goal / width) | 0];
  const path = [{ x, y }];
  let diagonals = 0;
  while (y * width + x !== start) {
    const step = marks[y * width + x]! & 7;
    x -= DX[step]!;
    y -= DY[step]!;
    diagonals += step >> 2;
    path.push({ x, y });
  }
  const straights = path.length - 1 - diagonals;
  return { found: true, path: path.reverse(), length: straights + diagonals * Math.SQRT2 };
}

/** 4,096 × 4,096. A search takes 9 bytes a cell. */
const MAX_CELLS = 2 ** 24;

function requireGrid(call: string, grid: Grid): void {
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
function readCell(call: string, name: string, cell: Cell, { width, height }: Grid): number {
  requireObject(call, name, cell);
  const along = (axis: 'x' | 'y', size: number): number => {
    const value = cell[axis];
    if (Number.isInteger(value) && value >= 0 && value < size) return value;
    return fail(call, `${name}.${axis}`, `a whole number from 0 to ${size - 1}`, value);
  };
  return along('x', width) + along('y', height) * width;
}
