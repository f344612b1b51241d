// Jump point search (Harabor and Grastien), in the form that cuts no corners.
//
// Open ground has many equally short paths, and this search follows only the one that takes its
// diagonal steps first. Such a path turns only at a jump point, where a wall beside it has just
// ended. So A* runs over the jump points alone, and the cells between them are scanned as bits.
//
//     S . . . . . .      From S, each cell of the diagonal is scanned east and south.
//     . \ . # # . .      One scan finds J, whose parent is S.
//     . . \ - - J .      From J, the search goes on east, and turns north and north-east.

import { BitGrid, type BitLines } from './bit-grid';
import { type Cell, type Grid, octileDistance } from './grid';
import { JumpPoints } from './jump-points';
import { OpenList } from './open-list';

/**
 * A diagonal that has led this much further from the goal waits its turn in the open list.
 * Without that limit, a short search across open ground would scan the whole grid.
 */
const MAX_DETOUR_CELLS = 16;

/** Returns a shortest path between two cells' indexes, or undefined if there is none. */
export function jumpSearch(grid: Grid, start: number, goal: number): Cell[] | undefined {
  const { width } = grid;
  const search = new JumpSearch(grid, (goal % width) + 1, ((goal / width) | 0) + 1);
  return search.run((start % width) + 1, ((start / width) | 0) + 1);
}

/** One search. Its coordinates are those of {@link BitGrid}, which start at 1. */
class JumpSearch {
  readonly #rows: BitLines;
  readonly #columns: BitLines;
  readonly #goalX: number;
  readonly #goalY: number;
  readonly #points = new JumpPoints();
  readonly #open = new OpenList();
  /** The point that is being expanded. The start is point 0, and is its own parent. */
  #current = 0;

  constructor(grid: Grid, goalX: number, goalY: number) {
    const { rows, columns } = new BitGrid(grid);
    this.#rows = rows;
    this.#columns = columns;
    this.#goalX = goalX;
    this.#goalY = goalY;
  }

  run(startX: number, startY: number): Cell[] | undefined {
    const points = this.#points;
    for (this.#reach(startX, startY, 0); this.#open.size;) {
      const point = (this.#current = this.#open.pop());
      const x = points.x(point);
      const y = points.y(point);
      if (x === this.#goalX && y === this.#goalY) return this.#retrace(point);
      const cost = points.cost(point);
      if (!points.close(point)) continue;
      const parent = points.parent(point);
      if (point === 0) this.#expandStart(x, y);
      else this.#expand(x, y, x - points.x(parent), y - points.y(parent), cost);
    }
    return undefined;
  }

  #expandStart(x: number, y: number): void {
    for (const step of [1, -1]) {
      this.#jumpAlongRow(x, y, step, 0);
      this.#jumpAlongColumn(x, y, step, 0);
      this.#jumpDiagonally(x, y, step, 1, 0);
      this.#jumpDiagonally(x, y, step, -1, 0);
    }
  }

  /** Goes on from a point that lies `across` and `down` from its parent. */
  #expand(x: number, y: number, across: number, down: number, cost: number): void {
    const rows = this.#rows;
    const dx = across > 0 ? 1 : -1;
    const dy = down > 0 ? 1 : -1;
    // The diagonal steps came first, so the last step was along the longer side.
    const excess = Math.abs(across) - Math.abs(down);
    if (excess >= 0) this.#jumpAlongRow(x, y, dx, cost);
    if (excess <= 0) this.#jumpAlongColumn(x, y, dy, cost);
    if (excess === 0) return this.#jumpDiagonally(x, y, dx, dy, cost);

    for (let side = -1; side <= 1; side += 2) {
      if (excess > 0) {
        if (rows.isOpen(y + side, x - dx) || !rows.isOpen(y + side, x)) continue;
        this.#jumpAlongColumn(x, y, side, cost);
        this.#jumpDiagonally(x, y, dx, side, cost);
      } else {
        if (rows.isOpen(y - dy, x + side) || !rows.isOpen(y, x + side)) continue;
        this.#jumpAlongRow(x, y, side, cost);
        this.#jumpDiagonally(x, y, side, dy, cost);
      }
    }
  }

  #jumpDiagonally(x: number, y: number, dx: number, dy: number, cost: number): void {
    const rows = this.#rows;
    const limit = this.#estimate(x, y, cost) + MAX_DETOUR_CELLS;
    while (rows.isOpen(y, x + dx) && rows.isOpen(y + dy, x) && rows.isOpen(y + dy, x + dx)) {
      x += dx;
      y += dy;
      cost += Math.SQRT2;
      const isGoal = x === this.#goalX && y === this.#goalY;
      if (isGoal || this.#estimate(x, y, cost) > limit) return this.#reach(x, y, cost);
      this.#jumpAlongRow(x, y, dx, cost);
      this.#jumpAlongColumn(x, y, dy, cost);
    }
  }

  #jumpAlongRow(x: number, y: number, dx: number, cost: number): void {
    const to = jump(this.#rows, y, x, dx, y === this.#goalY ? this.#goalX : 0);
    if (to > 0) this.#reach(to, y, cost + Math.abs(to - x));
  }

  #jumpAlongColumn(x: number, y: number, dy: number, cost: number): void {
    const to = jump(this.#columns, x, y, dy, x === this.#goalX ? this.#goalY : 0);
    if (to > 0) this.#reach(x, to, cost + Math.abs(to - y));
  }

  #reach(x: number, y: number, cost: number): void {
    const point = this.#points.improve(x, y, cost, this.#current);
    if (point >= 0) this.#open.push(point, this.#estimate(x, y, cost));
  }

  /** The least that a whole path can cost, if it reaches a cell at `cost`. */
  #estimate(x: number, y: number, cost: number): number {
    return cost + octileDistance(Math.abs(x - this.#goalX), Math.abs(y - this.#goalY));
  }

  /** Lists every cell up to a point, in the grid's own coordinates. */
  #retrace(last: number): Cell[] {
    const points = this.#points;
    const turns: number[] = [];
    for (let point = last; point !== 0; point = points.parent(point)) turns.push(point);
    let x = points.x(0);
    let y = points.y(0);
    const path = [{ x: x - 1, y: y - 1 }];
    for (const point of turns.reverse()) {
      const toX = points.x(point);
      const toY = points.y(point);
      while (x !== toX || y !== toY) {
        x += Math.sign(toX - x);
        y += Math.sign(toY - y);
        path.push({ x: x - 1, y: y - 1 });
      }
    }
    return path;
  }
}

/**
 * Returns the position of the next jump point on a line, or of the goal if that comes first. The
 * result is negative if a wall comes before either.
 *
 * @param goal - The goal's position, or 0 if it is on another line.
 */
function jump(lines: BitLines, line: number, from: number, step: number, goal: number): number {
  const stop = step > 0 ? lines.scanUp(line, from) : lines.scanDown(line, from);
  if (goal === 0) return stop;
  const end = stop < 0 ? ~stop : stop;
  const passesGoal = step > 0 ? from < goal && goal < end : end < goal && goal < from;
  return passesGoal ? goal : stop;
}
