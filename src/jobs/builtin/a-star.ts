import { type Cell, type Grid, octileDistance } from './grid';
import { OpenList } from './open-list';

/** The straight steps, then the diagonal ones. */
const DX = [1, 0, -1, 0, 1, -1, -1, 1];
const DY = [0, 1, 0, -1, 1, 1, -1, -1];

// A cell's mark holds these flags, and in its low three bits the step that reached the cell.
const REACHED = 8;
const CLOSED = 16;

/**
 * Runs A* between two cells' indexes, and returns the path, or undefined if there is none. Replays
 * depend on which of several equal paths this search picks, so its order of steps must not change.
 */
export function aStarSearch(
  grid: Grid,
  start: number,
  goal: number,
  weight: number,
): Cell[] | undefined {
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
    open.push(cell, cost + weight * octileDistance(Math.abs(x - goalX), Math.abs(y - goalY)));
  };

  for (open.push(start, 0); open.size;) {
    const cell = open.pop();
    if (cell === goal) return retrace(marks, width, start, goal);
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

function retrace(marks: Uint8Array, width: number, start: number, goal: number): Cell[] {
  let [x, y] = [goal % width, (goal / width) | 0];
  const path = [{ x, y }];
  while (y * width + x !== start) {
    const step = marks[y * width + x]! & 7;
    x -= DX[step]!;
    y -= DY[step]!;
    path.push({ x, y });
  }
  return path.reverse();
}
