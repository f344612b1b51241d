// Nothing stops a kinematic body, so it can press a character against a wall, a floor or another such
// body. Once it is deep in the character's shape, Havok's normal points out of its far side. So the
// side from which each body has come is remembered, and the character never leaves by the far one.
import { addScaled, cross, dot, type Vec3 } from '../../math/geometry';
import type { HavokBody } from '../havok';
import { isGentle } from './floors';
import { type Hit, isSamePart, type Probe } from './probe';
import { sweep } from './sweep';
import { across, directionOf, lengthOf, scaled, subtract } from './vectors';
import { separate, walk } from './walk';

/** A body crushes a character once it has used up `keepDistance`, and is this deep in the shape. */
const CRUSH_DEPTH_METRES = 0.01;
/** How fast a character is squeezed out, in the world's time. */
const SQUEEZE_METRES_PER_SECOND = 10;
/** How far away a character looks for room, in multiples of `footOffset`: twice its height. */
const SEARCH_RANGE_FOOT_OFFSETS = 4;
/** How many places are tried in each direction. */
const SEARCH_STEPS = 16;
/** A way out may lead this little into a crushing body's face, as a share of its length. */
const MAX_INWARD_SHARE = 0.1;

type IsCharacter = (body: HavokBody) => boolean;

/** A direction in which a character may get out. Walls and slopes turn `advance` aside. */
interface Way {
  readonly direction: Vec3;
  advance(from: Vec3, distance: number): Vec3;
}

/** Where a character has got to, and the bodies that still crush it there. */
export interface Squeeze {
  readonly position: Vec3;
  /** For each of those bodies, the hit with which its crush began. */
  readonly crushers: readonly Hit[];
}

/**
 * Deals with the moving bodies that `separate` has left inside a character. The character goes
 * towards the nearest room, and stays where it is if there is none.
 *
 * @param known - The crushers of the previous step.
 * @param stepSeconds - The length of the step in the world's time.
 */
export function squeeze(
  probe: Probe,
  from: Vec3,
  known: readonly Hit[],
  stepSeconds: number,
  isCharacter: IsCharacter,
): Squeeze {
  const { controller } = probe;
  const crushes = ({ gap, isDynamic, isStatic, body }: Hit): boolean =>
    gap < -controller.keepDistance - CRUSH_DEPTH_METRES &&
    !isDynamic &&
    !(isStatic && body.disablePreStep) &&
    !isCharacter(body);
  const crushersAt = (position: Vec3): Hit[] =>
    probe
      .around(position)
      .hits.filter(crushes)
      .map((hit) => known.find((crusher) => isSamePart(hit, crusher)) ?? hit);
  if (crushersAt(from).length === 0) return { position: from, crushers: [] };

  // A crate or another character is no wall. It is moved in turn, once this character overlaps it.
  const isLoose = (hit: Hit): boolean =>
    (hit.isDynamic || isCharacter(hit.body)) && !isGentle(controller, hit);
  const start = known.length > 0 ? from : separate(probe.without(isLoose), from).position;
  const crushers = crushersAt(start);
  if (crushers.length === 0) return { position: start, crushers };

  const ways = waysOut(
    probe.without((hit) => crushes(hit) || isLoose(hit)),
    crushers,
  );
  const range = SEARCH_RANGE_FOOT_OFFSETS * controller.footOffset;
  // A way that ends inside a crusher is not searched, so a crush with no room takes few queries.
  const open = ways.filter(({ direction }) =>
    crushersAt(addScaled(start, direction, range)).every(
      (hit) => !crushers.some((crusher) => isSamePart(hit, crusher)),
    ),
  );
  const room = findRoom(open, start, range, (place) => crushersAt(place).length === 0);
  if (!room) return { position: start, crushers };
  const position = room.way.advance(
    start,
    Math.min(room.distance, SQUEEZE_METRES_PER_SECOND * stepSeconds),
  );
  return { position, crushers: crushersAt(position) };
}

/** The ways that lead through no crusher: straight away from them, and level to eight sides. */
function waysOut(probe: Probe, crushers: readonly Hit[]): Way[] {
  const { up } = probe.controller;
  const { normal } = crushers[0]!;
  const ahead =
    directionOf(across(normal, up)) ??
    directionOf(across({ x: 1, y: 0, z: 0 }, up)) ??
    directionOf(across({ x: 0, y: 0, z: 1 }, up))!;
  const aside = cross(up, ahead);
  const diagonals = [1, -1].map((side) => directionOf(addScaled(ahead, aside, side))!);
  const level = [ahead, aside, ...diagonals].flatMap((each) => [each, scaled(each, -1)]);
  const wayOf = (direction: Vec3, go: typeof walk | typeof sweep): Way => ({
    direction,
    advance: (from, distance) => go(probe, from, scaled(direction, distance)).position,
  });
  return [wayOf(normal, sweep), ...level.map((direction) => wayOf(direction, walk))].filter(
    ({ direction }) => crushers.every((hit) => dot(direction, hit.normal) > -MAX_INWARD_SHARE),
  );
}

/** The way that reaches a free place first, and how far that place is. */
function findRoom(
  ways: readonly Way[],
  from: Vec3,
  range: number,
  isFree: (place: Vec3) => boolean,
): { way: Way; distance: number } | undefined {
  const stride = range / SEARCH_STEPS;
  const places = new Map(ways.map((way) => [way, from]));
  for (let step = 1; step <= SEARCH_STEPS; step++) {
    for (const [way, before] of places) {
      const place = way.advance(before, stride);
      if (isFree(place)) return { way, distance: step * stride };
      const isBlocked = lengthOf(subtract(place, before)) < stride / 2;
      if (isBlocked) places.delete(way);
      else places.set(way, place);
    }
  }
  return undefined;
}
