import { createHeap, createTable, type PoseSchema } from 'tickstream/columns';
import { aheadColumns, bodyColumns, type Cell, spinColumns } from 'tickstream/jobs';

/** A cell (x, y) is the square around the world's point (x, 0, y). */
export const WIDTH = 56;
export const HEIGHT = 40;
export const MOST_AGENTS = 10_000;
export const BALLS = 40;

/** Each agent has the colour of the beacon that it is bound for. */
export const BEACONS = [
  { x: 3, y: 3, color: { r: 0.24, g: 0.88, b: 0.69 } },
  { x: WIDTH - 4, y: 3, color: { r: 1, g: 0.42, b: 0.6 } },
  { x: WIDTH - 4, y: HEIGHT - 4, color: { r: 1, g: 0.8, b: 0.3 } },
  { x: 3, y: HEIGHT - 4, color: { r: 0.4, g: 0.62, b: 1 } },
] as const;

// prettier-ignore
const agentColumns = {
  toX: 'f32', toZ: 'f32', dx: 'f32', dz: 'f32', speed: 'f32', beacon: 'u8',
  r: 'f32', g: 'f32', b: 'f32',
} as const;
export type AgentColumns = typeof agentColumns & PoseSchema;

export function createField() {
  const heap = createHeap({ megabytes: 16 });
  const ballColumns = { ...bodyColumns, ...spinColumns, ...aheadColumns };
  const grid = { width: WIDTH, height: HEIGHT, walls: new Uint8Array(WIDTH * HEIGHT) };
  let seed = 1;
  return {
    grid,
    agents: createTable(heap, { capacity: MOST_AGENTS, pose: true, columns: agentColumns }),
    balls: createTable(heap, { capacity: BALLS, pose: true, columns: ballColumns }),
    blocks: createTable(heap, { capacity: WIDTH * HEIGHT, pose: true }),
    /** From 0 up to 1, and the same in every run. */
    random: () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647,
    /** Whether a point of the ground is in a wall, or off the edge. */
    isBlocked(this: void, x: number, z: number) {
      const cell = cellAt(x, z);
      return cell.x < 0 || cell.x >= WIDTH || grid.walls[cell.y * WIDTH + cell.x] !== 0;
    },
  };
}
export type Field = ReturnType<typeof createField>;

export const cellAt = (x: number, z: number): Cell => ({ x: Math.round(x), y: Math.round(z) });
