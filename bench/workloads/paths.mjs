import PF from 'pathfinding';
import { findPath } from 'tickstream/jobs';
import { randomIntegers } from './random.mjs';

export const SEARCHES = 8;

const SIZE_CELLS = 512;
/** The distance from one wall to the next, in the maze and among the rooms. */
const CORRIDOR_CELLS = 32;
const ROOM_CELLS = 16;

/** Returns a function that gives whole numbers below its argument, the same in every run. */
function createDice() {
  const numbers = randomIntegers(8192, 2 ** 31).values();
  return (limit) => numbers.next().value % limit;
}

/** Walls along every `pitch`th row and column, but for the first. */
const createLattice = (pitch) =>
  Uint8Array.from({ length: SIZE_CELLS ** 2 }, (_, cell) => {
    const [x, y] = [cell % SIZE_CELLS, Math.floor(cell / SIZE_CELLS)];
    return (x > 0 && x % pitch === 0) || (y > 0 && y % pitch === 0);
  });

/** Opens the cells from `from` up to `to` of the wall between two neighbouring squares. */
function openWall(walls, pitch, one, other, from, to) {
  const [left, top] = [Math.max(one.x, other.x) * pitch, Math.max(one.y, other.y) * pitch];
  const stride = one.y === other.y ? SIZE_CELLS : 1;
  for (let at = from; at < to; at++) walls[top * SIZE_CELLS + left + at * stride] = 0;
}

/** A maze with one way between any two squares, dug depth first. */
function createMaze() {
  const [walls, roll] = [createLattice(CORRIDOR_CELLS), createDice()];
  const squares = SIZE_CELLS / CORRIDOR_CELLS;
  const dug = new Set([0]);
  const isNew = ({ x, y }) =>
    Math.min(x, y) >= 0 && Math.max(x, y) < squares && !dug.has(y * squares + x);
  for (const trail = [{ x: 0, y: 0 }]; trail.length;) {
    const { x, y } = trail.at(-1);
    const choices = [1, -1]
      .flatMap((step) => [
        { x: x + step, y },
        { x, y: y + step },
      ])
      .filter(isNew);
    if (!choices.length) {
      trail.pop();
      continue;
    }
    const next = choices[roll(choices.length)];
    openWall(walls, CORRIDOR_CELLS, { x, y }, next, 1, CORRIDOR_CELLS);
    dug.add(next.y * squares + next.x);
    trail.push(next);
  }
  return walls;
}

/** Square rooms, with a door of one cell in four of every five walls. */
function createRooms() {
  const [walls, roll] = [createLattice(ROOM_CELLS), createDice()];
  const rooms = SIZE_CELLS / ROOM_CELLS;
  const addDoor = (one, other) => {
    const door = 1 + roll(ROOM_CELLS - 1);
    if (roll(5) > 0) openWall(walls, ROOM_CELLS, one, other, door, door + 1);
  };
  for (let y = 0; y < rooms; y++) {
    for (let x = 0; x < rooms; x++) {
      if (x > 0) addDoor({ x, y }, { x: x - 1, y });
      if (y > 0) addDoor({ x, y }, { x, y: y - 1 });
    }
  }
  return walls;
}

/** A wall in a fifth of the cells. */
const createScatter = () =>
  Uint8Array.from(randomIntegers(SIZE_CELLS ** 2, 5), (number) => number === 0);

/** A grid, and searches from its left edge to its right that have a path. */
function withTrips(walls) {
  const grid = { width: SIZE_CELLS, height: SIZE_CELLS, walls };
  const roll = createDice();
  const trips = [];
  while (trips.length < SEARCHES) {
    const start = { x: 0, y: roll(SIZE_CELLS) };
    const goal = { x: SIZE_CELLS - 1, y: roll(SIZE_CELLS) };
    if (findPath({ grid, start, goal }).found) trips.push({ start, goal });
  }
  return { grid, trips };
}

export const createMaps = () => ({
  maze: withTrips(createMaze()),
  rooms: withTrips(createRooms()),
  scattered: withTrips(createScatter()),
});

// Each side is a function that makes every search. It returns the paths' lengths as its `result`,
// and the nanoseconds of the searches alone as its `cost`.

function timeSearches(trips, { prepare, search, lengthOf }) {
  let cost = 0;
  const result = trips.map((trip) => {
    const grid = prepare();
    const began = process.hrtime.bigint();
    const found = search(trip, grid);
    cost += Number(process.hrtime.bigint() - began);
    return lengthOf(found).toFixed(6);
  });
  return { cost, result };
}

/** `findPath` keeps nothing between searches, so its time includes all that it builds. */
export function ourPaths(map, options) {
  return () =>
    timeSearches(map.trips, {
      prepare: () => map.grid,
      search: ({ start, goal }, grid) => findPath({ grid, start, goal, ...options }),
      lengthOf: ({ length }) => length,
    });
}

/**
 * A search spoils the grid, so each one takes a clone, which is not timed. The default heuristic,
 * Manhattan, would not give shortest paths.
 */
export function pathfindingPaths({ grid: { width, height, walls }, trips }) {
  const rows = Array.from({ length: height }, (_, y) => walls.subarray(y * width, (y + 1) * width));
  const original = new PF.Grid(rows);
  const finder = new PF.JumpPointFinder({
    diagonalMovement: PF.DiagonalMovement.OnlyWhenNoObstacles,
    heuristic: PF.Heuristic.octile,
  });
  return () =>
    timeSearches(trips, {
      prepare: () => original.clone(),
      search: ({ start, goal }, grid) => finder.findPath(start.x, start.y, goal.x, goal.y, grid),
      lengthOf: (path) => PF.Util.pathLength(path),
    });
}
