import type { Cell } from 'tickstream/jobs';
import { BEACONS, cellAt, type Field, HEIGHT, WIDTH } from './field';

/** A straight line of walls, built or knocked down. */
export interface Stroke {
  from: Cell;
  to: Cell;
  build: boolean;
}

const line = (x0: number, y0: number, x1: number, y1: number, build = true): Stroke => ({
  from: { x: x0, y: y0 },
  to: { x: x1, y: y1 },
  build,
});

export const FIRST_WALLS = [
  line(14, 0, 14, 14),
  line(14, 24, 14, 39),
  line(41, 0, 41, 12),
  line(41, 22, 41, 39),
  line(22, 19, 33, 19),
  line(28, 8, 28, 30),
  line(0, 19, 7, 19),
  line(48, 19, 55, 19),
];
export const NO_WALLS = Array.from({ length: HEIGHT }, (_, y) => line(0, y, WIDTH - 1, y, false));

export function applyStrokes({ grid, blocks }: Field, strokes: Stroke[]): void {
  for (const { from, to, build } of strokes) {
    const steps = Math.max(1, Math.abs(to.x - from.x), Math.abs(to.y - from.y));
    for (let step = 0; step <= steps; step++) {
      const share = step / steps;
      const { x, y } = cellAt(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share);
      const isBeacon = BEACONS.some((beacon) => beacon.x === x && beacon.y === y);
      grid.walls[y * WIDTH + x] = Number(build && !isBeacon);
    }
  }
  blocks.clear();
  grid.walls.forEach((wall, cell) => {
    if (wall) blocks.add({ x: cell % WIDTH, y: 0.4, z: Math.floor(cell / WIDTH) });
  });
}
