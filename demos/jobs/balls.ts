import { applyForce } from 'tickstream/jobs';
import { BALLS, type Field, HEIGHT, WIDTH } from './field';

const RADIUS = 0.6;

/** Before the bodies move: turns balls back from walls, and kicks those that have tired. */
export function tendBalls({ balls, random, isBlocked }: Field): void {
  while (balls.count < BALLS) {
    const place = { x: random() * (WIDTH - 1), y: 2 + random() * 6, z: random() * (HEIGHT - 1) };
    balls.add({ ...place, mass: 2, inertia: 0.8, radius: RADIUS });
  }

  const { x, y, z, vx, vy, vz, wx, wy, wz } = balls.columns;
  for (let row = 0; row < BALLS; row++) {
    const at = { x: x[row]!, y: y[row]!, z: z[row]! };
    const hits = (east: number, north: number): boolean => {
      const isOff = east < 0 || east > WIDTH - 1 || north < 0 || north > HEIGHT - 1;
      return isOff || (at.y < 1.4 && isBlocked(east, north));
    };
    if (hits(at.x + vx[row]! / 8, at.z)) vx[row]! *= -1;
    if (hits(at.x, at.z + vz[row]! / 8)) vz[row]! *= -1;
    if (at.y > RADIUS + 0.01 || vy[row]! > 3) continue;

    for (const column of [vx, vz, wx, wy, wz]) column[row] = 0;
    const force = { x: 400 * (random() - 0.5), y: 450 + 200 * random(), z: 400 * (random() - 0.5) };
    applyForce(balls, balls.idAt(row), force, { ...at, y: at.y - RADIUS });
  }
}
