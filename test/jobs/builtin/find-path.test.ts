import fc from 'fast-check';
import { type Cell, findPath, type Grid } from 'tickstream/jobs';
import { describe, expect, it } from 'vitest';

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
