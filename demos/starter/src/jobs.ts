// Each export is a job. A worker loads this module too, so keep the page and Babylon out of it.
import { createRandom, type Vec3 } from 'tickstream/math';

/** Where a level's crates start: one tower straight ahead, and others wherever there is most room. */
export function planLevel(level: number): Vec3[] {
  const random = createRandom(level);
  const towers = [{ x: 0, z: 4 }];
  const room = ({ x, z }: { x: number; z: number }) =>
    Math.min(Math.hypot(x, z), ...towers.map((tower) => Math.hypot(tower.x - x, tower.z - z)));

  while (towers.length < Math.min(level + 2, 12)) {
    const tries = Array.from({ length: 20 }, () => ({
      x: random.int(-6, 6),
      z: random.int(-4, 4),
    }));
    towers.push(tries.reduce((best, spot) => (room(spot) > room(best) ? spot : best)));
  }

  return towers.flatMap(({ x, z }) =>
    Array.from({ length: random.int(2, 4) }, (_, floor) => ({ x, y: floor + 0.5, z })),
  );
}
