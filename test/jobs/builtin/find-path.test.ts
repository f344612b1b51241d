import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { firstValueFrom } from 'rxjs';
import { type Cell, findPath, type Grid, type PathRequest } from 'tickstream/jobs';
import { describe, expect, it } from 'vitest';
import { usePools } from '../rig';

const pools = usePools();

/** A request from a picture, with S for the start, G for the goal and # for walls. */
function drawn(...rows: string[]) {
  const [text, width] = [rows.join(''), rows[0]!.length];
  const at = (mark: string) => ({
    x: text.indexOf(mark) % width,
    y: Math.floor(text.indexOf(mark) / width),
  });
  const walls = Array.from(text, (mark) => Number(mark === '#'));
  return { grid: { width, height: rows.length, walls }, start: at('S'), goal: at('G') };
}

/** What one step costs, by the rules and nothing clever. */
function stepCost({ width, walls }: Grid, from: Cell, to: Cell) {
  const isBlocked = [from.y, to.y].some((y) => [from.x, to.x].some((x) => walls[y * width + x]));
  const cost = Math.hypot(to.x - from.x, to.y - from.y);
  return isBlocked || cost > 1.5 ? Infinity : cost;
}

function shortest(grid: Grid, start: Cell, goal: Cell) {
  const cells = Array.from(grid.walls, (_, index) => {
    const [x, y] = [index % grid.width, Math.floor(index / grid.width)];
    return { x, y, cost: x === start.x && y === start.y ? stepCost(grid, start, start) : Infinity };
  });
  for (const left = [...cells]; left.length;) {
    const from = left.sort((a, b) => Number(b.cost > a.cost) - Number(b.cost < a.cost)).pop()!;
    for (const to of left) to.cost = Math.min(to.cost, from.cost + stepCost(grid, from, to));
  }
  return cells[goal.y * grid.width + goal.x]!.cost;
}

/** Returns a function that gives whole numbers below its argument, the same for each seed. */
function createDice(seed: number) {
  let state = seed;
  return (limit: number) => (state = (state * 48_271) % 2_147_483_647) % limit;
}

describe('findPath', () => {
  it('goes from start to goal, and cuts no corner', () => {
    const result = findPath(drawn('S#G', '.#.', '...'));
    const path = ['00', '01', '02', '12', '22', '21', '20'].map(([x, y]) => ({ x: +x!, y: +y! }));
    expect(result).toEqual({ found: true, length: 6, path });
    expect(findPath(drawn('S.', '.G'))).toMatchObject({ length: Math.SQRT2 });
  });

  it('stays put when it is there', () => {
    const request = drawn('SG');
    const path = [request.start];
    expect(findPath({ ...request, goal: request.start })).toEqual({ found: true, length: 0, path });
  });

  it('says why there is no path', () => {
    const request = drawn('S#', '#G');
    const wall = { x: 1, y: 0 };
    expect(findPath(request)).toEqual({ found: false, reason: 'unreachable' });
    expect(findPath(drawn('.#S', 'G#.'))).toEqual({ found: false, reason: 'unreachable' });
    expect(findPath({ ...request, start: wall })).toEqual({
      found: false,
      reason: 'start-blocked',
    });
    expect(findPath({ ...request, goal: wall })).toEqual({ found: false, reason: 'goal-blocked' });
  });

  it("matches Dijkstra's lengths, and stays within the weight's bound", () => {
    const side = fc.integer({ min: 1, max: 12 });
    const requests = fc.tuple(side, side).chain(([width, height]) => {
      const cell = fc.record({ x: fc.nat(width - 1), y: fc.nat(height - 1) });
      const length = { minLength: width * height, maxLength: width * height };
      const walls = fc.array(fc.constantFrom(0, 0, 0, 0, 1), length);
      const grid = walls.map((list) => ({ width, height, walls: Uint8Array.from(list) }));
      return fc.record({ grid, start: cell, goal: cell, weight: fc.constantFrom(0, 1, 1, 1.5, 4) });
    });
    const property = fc.property(requests, (request) => {
      const { grid, start, goal, weight } = request;
      const [result, best] = [findPath(request), shortest(grid, start, goal)];
      expect(result.found).toBe(best < Infinity);
      if (!result.found) return;
      const { path, length } = result;
      const walked = path.reduce((sum, to, i) => sum + stepCost(grid, path[i - 1] ?? to, to), 0);
      expect([path[0], path.at(-1), walked]).toEqual([start, goal, expect.closeTo(length, 9)]);
      expect(length).toBeLessThanOrEqual(best * Math.max(1, weight) + 1e-9);
    });
    fc.assert(property, { seed: 7, numRuns: 400 });
  });

  it('takes a longer way when its weight makes it greedy', () => {
    const request = drawn('.......', '.#####.', 'S....#G', '.....#.', '.....#.', '.......');
    const lengthAt = (weight?: number) => Reflect.get(findPath({ ...request, weight }), 'length');
    expect(lengthAt()).toBe(10);
    expect(lengthAt(10)).toBeGreaterThan(lengthAt());
  });

  // Replays depend on these cells. The values come from the code that had no `search` option.
  it('picks the same cells among equal paths as it always has', () => {
    const result = findPath(drawn('S......', '.......', '.......', '......G'));
    const cells = result.found && result.path.map(({ x, y }) => `${x}${y}`).join(' ');
    expect(cells).toBe('00 11 21 32 43 53 63');
  });

  it.each([
    [{}, 'cc0bdc4f3d84d6ec'],
    [{ search: 'astar' }, 'cc0bdc4f3d84d6ec'],
    [{ weight: 0 }, 'd26dd9f75853c809'],
    [{ weight: 1.5 }, '5712394fb2c67765'],
  ] as const)('gives the same results on 200 grids as it always has, with %j', (options, hash) => {
    const roll = createDice(1);
    const results = Array.from({ length: 200 }, () => {
      const [width, height, percent] = [1 + roll(70), 1 + roll(70), roll(35)];
      const walls = Uint8Array.from({ length: width * height }, () => Number(roll(100) < percent));
      const cell = () => ({ x: roll(width), y: roll(height) });
      return findPath({ grid: { width, height, walls }, start: cell(), goal: cell(), ...options });
    });
    expect(createHash('sha256').update(JSON.stringify(results)).digest('hex').slice(0, 16)).toBe(
      hash,
    );
  });

  it('crosses a large open grid', () => {
    const grid = { width: 1500, height: 1000, walls: new Uint8Array(1_500_000) };
    const result = findPath({ grid, start: { x: 0, y: 999 }, goal: { x: 1499, y: 0 }, weight: 0 });
    expect(result).toMatchObject({ length: 500 + 999 * Math.SQRT2 });
  });

  it.each([
    [{ start: { x: 2, y: 0 } }, 'start.x must be a whole number from 0 to 1, got 2'],
    [{ goal: { x: 0, y: 0.5 } }, 'goal.y must be a whole number from 0 to 0, got 0.5'],
    [{ goal: [1, 0] }, 'goal must be an object, got an array'],
    [{ weight: NaN }, 'weight must be a number from 0 up, got NaN'],
    [{ search: 'jps' }, 'search must be one of "astar", "jump", got "jps"'],
    [{ search: 'jump', weight: 2 }, "weight must be 1 with search: 'jump', got 2"],
    [
      { grid: { width: 2, height: 2, walls: [0, 0] } },
      'grid.walls.length must be 4 (2 × 2), got 2',
    ],
    [{ grid: { width: 2, height: 1, walls: '..' } }, 'grid.walls must be a flat array of numbers'],
    [{ grid: { width: 1e5, height: 1e5 } }, "the grid's cells must be at most 16777216"],
  ])('refuses %j', (change, message) => {
    expect(() => findPath({ ...drawn('SG'), ...change } as never)).toThrow(`findPath: ${message}`);
  });
});

describe("findPath with search: 'jump'", () => {
  const jump = (request: PathRequest) => findPath({ ...request, search: 'jump' });

  /** Checks that a result has the default search's length or reason, and that its path is legal. */
  function expectShortest(request: PathRequest, result = jump(request)) {
    const best = findPath(request);
    if (!best.found || !result.found) {
      expect(result).toEqual(best);
      return result;
    }
    const { path, length } = result;
    const steps = path.slice(1).map((to, i) => stepCost(request.grid, path[i]!, to));
    const walked = steps.reduce((sum, step) => sum + (step || Infinity), 0);
    expect([path[0], path.at(-1), length]).toEqual([request.start, request.goal, best.length]);
    expect(walked).toBeCloseTo(length, 8);
    return result;
  }

  /** Scattered walls, and then bars that are either walls or gaps. */
  function createGrid(width: number, height: number, percent: number, bars: number, seed: number) {
    const roll = createDice(seed);
    const walls = new Uint8Array(width * height).map(() => Number(roll(100) < percent));
    for (let bar = 0; bar < bars; bar++) {
      const [left, top, wall] = [roll(width), roll(height), Number(roll(4) > 0)];
      const [across, down] = roll(2) ? [1 + roll(width), 1] : [1 + roll(2), 1 + roll(height)];
      for (let y = top; y < Math.min(height, top + down); y++) {
        walls.fill(wall, y * width + left, y * width + Math.min(width, left + across));
      }
    }
    return { width, height, walls };
  }

  it('lists every cell, and takes diagonal steps first', () => {
    const path = ['00', '11', '22', '32', '42'].map(([x, y]) => ({ x: +x!, y: +y! }));
    const request = { ...drawn('S....', '.....', '....G'), weight: 1 };
    expect(jump(request)).toEqual({ found: true, path, length: 2 + 2 * Math.SQRT2 });
  });

  it('is as short as the default search, on grids of every shape', () => {
    // Sides near a multiple of 32 put the grid's edge at the edge of a word.
    const side = fc.oneof(
      fc.integer({ min: 1, max: 110 }),
      fc.constantFrom(1, 2, 29, 30, 31, 32, 33, 62, 63, 64, 65),
    );
    const along = (size: number) => fc.oneof(fc.nat(size - 1), fc.constantFrom(0, size - 1));
    const requests = fc.tuple(side, side).chain(([width, height]) => {
      const cell = fc.record({ x: along(width), y: along(height) });
      const grid = fc
        .tuple(
          fc.constantFrom(0, 0, 1, 5, 20, 35),
          fc.nat(30),
          fc.integer({ min: 1, max: 2 ** 30 }),
        )
        .map((settings) => createGrid(width, height, ...settings));
      return fc.record({ grid, start: cell, goal: cell });
    });
    const outcomes = new Set<string>();
    const property = fc.property(requests, (request) => {
      const result = expectShortest(request);
      outcomes.add(result.found ? (result.length ? 'moves' : 'stays') : result.reason);
    });
    fc.assert(property, { seed: 11, numRuns: 4000 });
    expect(outcomes).toEqual(
      new Set(['moves', 'stays', 'unreachable', 'start-blocked', 'goal-blocked']),
    );
  });

  it('is as short as the default search among thousands of jump points', () => {
    const grid = createGrid(301, 299, 20, 0, 5);
    grid.walls.fill(0, 0, 301).fill(0, -301);
    const request = { grid, start: { x: 0, y: 0 }, goal: { x: 150, y: 298 } };
    expect(expectShortest(request).found).toBe(true);
  });

  it('gives the same cells for any kind of array, and any number that is not 0', () => {
    const grid = createGrid(67, 45, 10, 6, 3);
    grid.walls.fill(0, 0, 67).fill(0, -67);
    const request = { grid, start: { x: 0, y: 0 }, goal: { x: 66, y: 44 } };
    const expected = expectShortest(request);
    expect(expected.found).toBe(true);
    const times = (factor: number) => Array.from(grid.walls, (wall) => wall * factor);
    const kinds = [
      times(-3),
      Uint8Array.from(grid.walls, (wall, cell) => wall * (1 + (cell % 255))),
      Uint8Array.from([1, 1, 1, ...times(128)]).subarray(3),
      Int8Array.from(times(-1)),
      Uint16Array.from(times(256)),
      Float32Array.from(times(0.5)),
    ];
    for (const walls of kinds)
      expect(jump({ ...request, grid: { ...grid, walls } })).toEqual(expected);
  });

  it('reads little of a large grid for a short path', () => {
    let reads = 0;
    const walls = new Proxy(new Uint8Array(2048 ** 2), {
      get: (target, key) => (reads++, Reflect.get(target, key)),
    });
    const grid = { width: 2048, height: 2048, walls };
    const result = jump({ grid, start: { x: 1000, y: 1000 }, goal: { x: 1005, y: 1000 } });
    expect(result).toMatchObject({ length: 5 });
    expect(reads).toBeLessThan(2048 ** 2 / 8);
  });

  it('sees each change to walls in shared memory, here and on a worker', async () => {
    const { pool } = await pools.ready();
    const walls = new Uint8Array(new SharedArrayBuffer(70 * 40));
    const request = {
      grid: { width: 70, height: 40, walls },
      start: { x: 0, y: 20 },
      goal: { x: 69, y: 20 },
    };
    // Each round blocks the middle of the last path, until no path is left.
    let rounds = 0;
    for (let result = jump(request); result.found; rounds++) {
      walls[result.path.find(({ x }) => x === 35)!.y * 70 + 35] = 1;
      result = expectShortest(request);
      expect(await firstValueFrom(pool.run('findPath', { ...request, search: 'jump' }))).toEqual(
        result,
      );
    }
    expect(rounds).toBe(40);
    walls.fill(0);
    expect(jump(request)).toMatchObject({ length: 69 });
  });
});
