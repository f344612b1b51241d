import { expect, it } from 'vitest';
import { PointGrid } from '../../../src/internal/spatial';
import { createRandom, type Random } from '../../../src/math/random';

type Point = readonly [x: number, y: number, z: number];

const EXTREMES = [0, -0, 1e-200, 5e-324, 1e18, -1e18, 1e200, -1e308, Infinity, -Infinity, NaN];
const SPREADS: Record<string, (random: Random, axis: number) => number> = {
  'on a plane': (random, axis) => (axis === 1 ? 0 : random.float() * 1000 - 500),
  'in space': (random) => random.float() * 300 - 150,
  'on the borders of cells': (random) => 5 * Math.floor(random.float() * 20 - 10),
  'far from the origin': (random) => 1e15 + random.float() * 100,
  'at every scale': (random) => (random.float() - 0.5) * 10 ** (random.float() * 24 - 12),
  'with extremes among them': (random) =>
    random.float() < 0.2 ? pick(random, EXTREMES) : random.float() * 100,
};
const RADII = [0, 1e-9, 5, 10, 25, 80, 1e6, 1e200, Infinity, NaN];

function pick<T>(random: Random, items: readonly T[]): T {
  return items[Math.floor(random.float() * items.length)]!;
}

function scan(points: readonly Point[], [x, y, z]: Point, radius: number): number[][] {
  return points.flatMap((point, index) => {
    const [dx, dy, dz] = [point[0] - x, point[1] - y, point[2] - z];
    const squared = dx * dx + dy * dy + dz * dz;
    return squared <= radius * radius ? [[index, squared]] : [];
  });
}

it.each(Object.entries(SPREADS))('finds what a scan finds, for points %s', (_, coordinate) => {
  const random = createRandom(1);
  const point = (): Point => [coordinate(random, 0), coordinate(random, 1), coordinate(random, 2)];
  const grid = new PointGrid();
  let total = 0;
  for (let round = 0; round < 60; round++) {
    const points = Array.from({ length: pick(random, [0, 1, 7, 64, 65, 300]) }, point);
    grid.clear();
    for (const each of points) grid.add(...each);
    grid.build(pick(random, RADII));
    for (const radius of RADII) {
      const centre = points.length && random.float() < 0.5 ? pick(random, points) : point();
      const length = grid.search(...centre, radius);
      const found = Array.from({ length }, (_, i) => [grid.found[i]!, grid.squaredDistances[i]!]);
      expect(found.sort((a, b) => a[0]! - b[0]!).join(' ')).toBe(
        scan(points, centre, radius).join(' '),
      );
      total += length;
    }
  }
  expect(total).toBeGreaterThan(1000);
});

it('finds nothing before it is built', () => {
  expect(new PointGrid().search(0, 0, 0, Infinity)).toBe(0);
});
