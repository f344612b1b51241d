import type { Tick } from 'tickstream';
import { createTable, type Heap } from 'tickstream/columns';

/** A flock wheels about a point. Its birds fill a band from `inner` to `outer`. */
export interface Flock {
  name: string;
  /** Its part of all the birds. */
  share: number;
  centre: { x: number; y: number; z: number };
  inner: number;
  outer: number;
  height: number;
  /** Whether it is small enough for the lighthouse to hide as a whole. */
  canHide?: boolean;
}

export const MOST_BIRDS = 100_000;

export const FLOCKS: readonly Flock[] = [
  { name: 'wheel', share: 0.9, centre: { x: 0, y: 13, z: 0 }, inner: 13, outer: 70, height: 16 },
  {
    name: 'knot',
    share: 0.1,
    centre: { x: 0, y: 9, z: 42 },
    inner: 1,
    outer: 4,
    height: 7,
    canHide: true,
  },
];

const columns = { lane: 'f32', speed: 'f32', level: 'f32', r: 'f32', g: 'f32', b: 'f32' } as const;

export const createBirds = (heap: Heap, { share }: Flock) =>
  createTable(heap, { capacity: Math.round(MOST_BIRDS * share), pose: true, columns });
export type Birds = ReturnType<typeof createBirds>;

/** One tick for a whole flock: a plain loop over typed arrays, with no object for any bird. */
export function fly(birds: Birds, { centre }: Flock, { deltaSeconds }: Tick): void {
  const { x, y, z, qy, qw, lane, speed, level } = birds.columns;
  for (let row = 0, { count } = birds; row < count; row++) {
    // Turn the heading: a small rotation about y, on the quaternion's two live parts.
    const turn = (speed[row]! / lane[row]!) * deltaSeconds * 0.5;
    const shrink = 1 / Math.sqrt((qy[row]! ** 2 + qw[row]! ** 2) * (1 + turn ** 2));
    const sin = (qy[row]! + qw[row]! * turn) * shrink;
    const cos = (qw[row]! - qy[row]! * turn) * shrink;
    qy[row] = sin;
    qw[row] = cos;

    // Take the place on the lane that has this heading, and ride two swells a lap.
    const east = 2 * sin * sin - 1;
    const north = 2 * sin * cos;
    x[row] = centre.x + east * lane[row]!;
    z[row] = centre.z + north * lane[row]!;
    y[row] = centre.y + level[row]! + east * north * lane[row]! * 0.25;
  }
}
