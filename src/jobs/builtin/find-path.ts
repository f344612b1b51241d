import {
  fail,
  requireKnownOptions,
  requireObject,
  requireOneOf,
  requireWhole,
} from '../../internal/validate';
import { aStarSearch } from './a-star';
import type { Cell, Grid } from './grid';
import { jumpSearch } from './jump-search';

/** The argument of {@link findPath}. */
export interface PathRequest {
  readonly grid: Grid;
  readonly start: Cell;
  readonly goal: Cell;
  /**
   * `'astar'`, the default, or `'jump'` for jump point search, which is faster. Both find a
   * shortest path, but where several are equally short they may pick different ones.
   */
  readonly search?: 'astar' | 'jump';
  /**
   * The heuristic's multiplier; 1 by default. Up to 1, the path is a shortest one. Above 1, the
   * search is greedier, and the path is at most `weight` times as long as a shortest one.
   * `search: 'jump'` takes no weight but 1.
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

/**
 * Finds a path on a grid, with eight neighbours. A diagonal step needs both cells beside it open,
 * so no corner is cut. The same request always gives the same path, and nothing is kept between
 * searches, so the walls may change. Call it, or run it as a job.
 *
 *     S # G      findPath({ grid, start, goal, search: 'jump' })
 *     . # .      goes down, across and up:
 *     . . .      { found: true, length: 6, path: [...] }
 */
export function findPath(request: PathRequest): PathResult {
  const call = 'findPath';
  requireObject(call, 'request', request);
  requireKnownOptions(call, request, ['grid', 'start', 'goal', 'search', 'weight']);
  const { grid, search = 'astar', weight = 1 } = request;
  requireGrid(call, grid);
  const start = readCell(call, 'start', request.start, grid);
  const goal = readCell(call, 'goal', request.goal, grid);
  if (!(Number.isFinite(weight) && weight >= 0)) fail(call, 'weight', 'a number from 0 up', weight);
  requireOneOf(call, 'search', search, ['astar', 'jump']);
  // Jump point search skips cells on the premise that it reaches each by a shortest path.
  if (search === 'jump' && weight !== 1) fail(call, 'weight', "1 with search: 'jump'", weight);

  if (grid.walls[start]) return { found: false, reason: 'start-blocked' };
  if (grid.walls[goal]) return { found: false, reason: 'goal-blocked' };
  const path =
    search === 'jump' ? jumpSearch(grid, start, goal) : aStarSearch(grid, start, goal, weight);
  return path
    ? { found: true, path, length: lengthOf(path) }
    : { found: false, reason: 'unreachable' };
}

function lengthOf(path: readonly Cell[]): number {
  let diagonals = 0;
  for (let at = 1; at < path.length; at++) {
    if (path[at]!.x !== path[at - 1]!.x && path[at]!.y !== path[at - 1]!.y) diagonals++;
  }
  const straights = path.length - 1 - diagonals;
  return straights + diagonals * Math.SQRT2;
}

/** 4,096 × 4,096. A* takes 9 bytes a cell. */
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
