// All that the workers can run. It is an ordinary module: the page imports it too.
import { agentJob, type Cell, findPath, type Grid } from 'tickstream/jobs';
import type { AgentColumns } from './field';

export { moveBodies, predictBodies, turnBodies } from 'tickstream/jobs';

export interface Trip {
  start: Cell;
  goal: Cell;
}

/** Several searches to one message, since the grid is copied for each message. */
export function findRoutes({ grid, trips }: { grid: Grid; trips: Trip[] }): Cell[][] {
  return trips.map(({ start, goal }) => {
    const result = findPath({ grid, start, goal, search: 'jump' });
    return result.found ? result.path : [];
  });
}

/** Where the balls are about to be. */
export interface Threats {
  count: number;
  x: Float32Array;
  y: Float32Array;
  z: Float32Array;
}

/** Each agent heads for its next waypoint, and shies from any ball that is coming down near it. */
export const steer = agentJob<AgentColumns, Threats>(
  ['dx', 'dz'],
  ({ columns: { x, z, toX, toZ }, next }, row, balls) => {
    let dx = toX[row]! - x[row]!;
    let dz = toZ[row]! - z[row]!;
    const distance = Math.max(0.3, Math.sqrt(dx * dx + dz * dz));
    dx /= distance;
    dz /= distance;
    for (let ball = 0; ball < balls.count; ball++) {
      const awayX = x[row]! - balls.x[ball]!;
      const awayZ = z[row]! - balls.z[ball]!;
      const fear = 4 - (awayX * awayX + awayZ * awayZ + balls.y[ball]!);
      if (fear <= 0) continue;
      dx += 0.6 * fear * awayX;
      dz += 0.6 * fear * awayZ;
    }
    next.dx[row] = dx;
    next.dz[row] = dz;
  },
);
