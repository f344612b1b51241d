import { fixed, fixedVec3, type Fixed, type FixedVec3, type Vec3 } from 'tickstream/math';

/** An upright box that stands on the floor. */
export interface Block {
  readonly kind: 'wall' | 'pillar' | 'step';
  readonly centre: Vec3;
  readonly size: Vec3;
}

/** A block, grown by a player's radius, so that a player can be taken for a point. */
type Solid = Readonly<Record<'west' | 'east' | 'south' | 'north' | 'top', Fixed>>;

export interface ArenaMap {
  readonly blocks: readonly Block[];
  readonly solids: readonly Solid[];
}

/** How close a player's middle comes to a block. */
export const RADIUS = 0.625;

/** The floor reaches this far from the middle, along x and z. */
export const REACH = 10;

/** A step can be jumped on and shot over. The others are too high for both. */
const HEIGHTS = { wall: 4, pillar: 2.25, step: 0.5 };

/** A block and its three copies, each a quarter turn on, so that no seat has an advantage. */
export function fourOf(
  kind: Block['kind'],
  x: number,
  z: number,
  width: number,
  depth: number,
): Block[] {
  const y = HEIGHTS[kind];
  return [1, -1].flatMap((side) => [
    { kind, centre: { x: side * x, y: y / 2, z: side * z }, size: { x: width, y, z: depth } },
    { kind, centre: { x: -side * z, y: y / 2, z: side * x }, size: { x: depth, y, z: width } },
  ]);
}

/** A map that has these blocks inside its four walls. */
export function createMap(inner: readonly Block[]): ArenaMap {
  const blocks = [...fourOf('wall', 0, REACH + 0.5, 2 * REACH + 2, 1), ...inner];
  const solids = blocks.map(({ centre, size }) => ({
    west: fixed.from(centre.x - size.x / 2 - RADIUS),
    east: fixed.from(centre.x + size.x / 2 + RADIUS),
    south: fixed.from(centre.z - size.z / 2 - RADIUS),
    north: fixed.from(centre.z + size.z / 2 + RADIUS),
    top: fixed.from(size.y),
  }));
  return { blocks, solids };
}

export const PILLARS = createMap([
  ...fourOf('pillar', 4, 5, 3, 1.5),
  ...fourOf('step', -1, 6.5, 1, 3),
  { kind: 'pillar', centre: { x: 0, y: 1.125, z: 0 }, size: { x: 2, y: HEIGHTS.pillar, z: 2 } },
]);

/** The corners, by the seat that starts there. */
export const SPAWNS: readonly FixedVec3[] = [
  { x: -8, y: 0, z: -8 },
  { x: 8, y: 0, z: 8 },
  { x: -8, y: 0, z: 8 },
  { x: 8, y: 0, z: -8 },
].map(fixedVec3.from);
