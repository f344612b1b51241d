import PF from 'pathfinding';
import { findPath } from 'tickstream/jobs';
import { randomIntegers } from './random.mjs';

export const SEARCHES = 4;

/** A square with a wall in a fifth of its cells, and searches from one edge to the other. */
export function createMap(size) {
  const walls = Uint8Array.from(randomIntegers(size * size, 5), (number) => number === 0);
  for (let y = 0; y < size; y++) walls[y * size] = walls[y * size + size - 1] = 0;
  const heights = randomIntegers(SEARCHES * 2, size);
  const trips = Array.from({ length: SEARCHES }, (_, index) => ({
    start: { x: 0, y: heights[2 * index] },
    goal: { x: size - 1, y: heights[2 * index + 1] },
  }));
  return { grid: { width: size, height: size, walls }, trips };
}

// Each side is a function that makes every search, and returns the paths' lengths.

export function ourPaths({ grid, trips }) {
  return () => trips.map((trip) => findPath({ grid, ...trip }).length.toFixed(6));
}

/** As its manual says: a search spoils the grid, so each one takes a clone. */
export function pathfindingPaths({ grid: { width, height, walls }, trips }) {
  const rows = Array.from({ length: height }, (_, y) => walls.subarray(y * width, (y + 1) * width));
  const grid = new PF.Grid(rows);
  const finder = new PF.AStarFinder({ allowDiagonal: true, dontCrossCorners: true });
  const search = ({ start, goal }) =>
    finder.findPath(start.x, start.y, goal.x, goal.y, grid.clone());
  return () => trips.map((trip) => PF.Util.pathLength(search(trip)).toFixed(6));
}
