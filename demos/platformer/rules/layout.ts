// The level, as data. The rules make bodies of it, and the view makes meshes. Lengths are metres,
// and the way to the boss leads along +z.
import type { Vec3 } from 'tickstream/math';

export interface Island {
  /** The middle of the island's lawn. */
  readonly top: Vec3;
  readonly width: number;
  readonly depth: number;
}

const at = (x: number, y: number, z: number): Vec3 => ({ x, y, z });

/** How far an island's wall reaches below its lawn. */
export const ISLAND_HEIGHT_M = 3;

export const ISLANDS: readonly Island[] = [
  { top: at(0, 0, 4), width: 14, depth: 20 }, // The garden, with the crates.
  { top: at(0, 2.8, 18), width: 12, depth: 8 }, // Too high for a jump from the lawn.
  { top: at(-1.5, 2.8, 26.5), width: 4, depth: 4 },
  { top: at(1, 3.6, 33), width: 4, depth: 5 },
  { top: at(0, 3.6, 46.5), width: 9, depth: 8 }, // Too far for a jump without a dash.
  { top: at(0, 3.6, 77), width: 8, depth: 7 },
  { top: at(0, 3.6, 88.5), width: 4, depth: 16 }, // The causeway through the slow zone.
  { top: at(0, 3.6, 100), width: 9, depth: 7 },
  { top: at(0, 10.6, 112.2), width: 9, depth: 8 }, // Only the rewound slab gets this high.
];

/** The lamp posts. A hero who falls comes back at the last one that was lit. */
export const CHECKPOINTS: readonly Vec3[] = [
  at(0, 0, -1),
  at(0, 2.8, 18),
  at(0, 3.6, 46.5),
  at(0, 3.6, 77),
  at(0, 3.6, 99.5),
  at(0, 10.6, 112),
];

/** Each crate's middle. The first is the heavy one, which is pushed to the terrace as a step. */
export const CRATES: readonly { readonly home: Vec3; readonly size: number }[] = [
  { home: at(0, 0.7, 9.5), size: 1.4 },
  { home: at(-3.9, 0.4, 5), size: 0.8 },
  { home: at(-3, 0.4, 5), size: 0.8 },
  { home: at(-3.45, 1.2, 5), size: 0.8 },
  { home: at(3.8, 0.4, 7), size: 0.8 },
];

export const FERRY = { from: at(0, 3.3, 52.8), to: at(0, 3.3, 61.2), size: 4, height: 0.6 };
export const TURNTABLE = { center: at(0, 3.3, 68.3), radius: 4.6, height: 0.6 };

export const SLOW_ZONE = { center: at(0, 4.6, 88.5), radius: 6, edge: 1.5, scale: 0.45 };
/** The mouths of the horns that blow balls across the causeway. */
export const HORNS: readonly Vec3[] = [at(-10, 3.4, 86), at(10, 3.4, 91)];
export const BALL_RADIUS_M = 0.6;

/** The slab sinks from `top` past the lawn, until it is at the height `bottom`. */
export const SLAB = { top: at(0, 11, 105.85), bottom: 0, size: 4, height: 0.6 };

export const ARENA = { center: at(0, 10.6, 126), radius: 10.5 };

/** Whatever falls below this height is lost in the clouds. */
export const CLOUDS_Y_M = -7;
