import { fixedVec3, type FixedVec3, type Vec3 } from 'tickstream/math';

/** An upright box that stands on the floor. */
export interface Block {
  readonly kind: 'wall' | 'pillar' | 'step';
  readonly centre: Vec3;
  readonly size: Vec3;
}

/** The floor reaches this far from the middle, along x and z. */
export const REACH = 10;

/** A step can be jumped on and shot over. The others are too high for both. */
const HEIGHTS = { wall: 4, pillar: 2.25, step: 0.5 };

/** A block and its three copies, each a quarter turn on, so that no seat has an advantage. */
function fourOf(kind: Block['kind'], x: number, z: number, width: number, depth: number): Block[] {
  const y = HEIGHTS[kind];
  return [1, -1].flatMap((side) => [
    { kind, centre: { x: side * x, y: y / 2, z: side * z }, size: { x: width, y, z: depth } },
    { kind, centre: { x: -side * z, y: y / 2, z: side * x }, size: { x: depth, y, z: width } },
  ]);
}

export const BLOCKS: readonly Block[] = [
  ...fourOf('wall', 0, REACH + 0.5, 2 * REACH + 2, 1),
  ...fourOf('pillar', 4, 5, 3, 1.5),
  ...fourOf('step', -1, 6.5, 1, 3),
  { kind: 'pillar', centre: { x: 0, y: 1.125, z: 0 }, size: { x: 2, y: HEIGHTS.pillar, z: 2 } },
];

/** The corners, by the seat that starts there. */
export const SPAWNS: readonly FixedVec3[] = [
  { x: -8, y: 0, z: -8 },
  { x: 8, y: 0, z: 8 },
  { x: -8, y: 0, z: 8 },
  { x: 8, y: 0, z: -8 },
].map(fixedVec3.from);
