// The parts of a character's move: out of what overlaps it, across, up a step, and down to a floor.
import { addScaled, dot, type Vec3 } from '../../math/geometry';
import { floorCosineOf, isFloor, isWalkable, STEP_TOLERANCE_METRES } from './floors';
import type { Hit, Probe } from './probe';
import { deflect, MAX_DEFLECTIONS, type Slide, slide, sweep, TOUCH_METRES } from './sweep';
import { across, directionOf, lengthOf, scaled, subtract } from './vectors';

/** A shallower overlap is Havok's rounding. */
const MIN_OVERLAP_METRES = 1e-4;
/** How many overlaps are resolved in one go. */
const MAX_PUSHES = 4;

/** Where a character stands, and on what. */
export interface Footing {
  readonly position: Vec3;
  readonly floor: Hit;
}

/**
 * Moves the character out of whatever is nearer than `keepDistance`, but never through anything
 * else. A dynamic body at its side is left to Havok, which moves that body instead.
 */
export function separate(probe: Probe, from: Vec3): Slide {
  const { controller } = probe;
  const { up } = controller;
  const hits: Hit[] = [];
  let position = from;
  while (hits.length < MAX_PUSHES) {
    let deepest: Hit | undefined;
    for (const hit of probe.around(position).hits) {
      if (hit.gap >= (deepest?.gap ?? -MIN_OVERLAP_METRES)) continue;
      if (!hit.isDynamic || isWalkable(controller, hit, position)) deepest = hit;
    }
    if (!deepest) break;
    hits.push(deepest);
    // Along its normal, a slope would push the character downhill, and a wall's edge would lift it.
    const { normal, gap } = deepest;
    const sideways = dot(normal, up) > 0 ? directionOf(across(normal, up)) : undefined;
    const way = isWalkable(controller, deepest, position) ? up : (sideways ?? normal);
    position = slide(probe, position, scaled(way, -gap / dot(way, normal))).position;
  }
  return { position, hits };
}

/** Makes a level move. It goes up slopes at full speed, and slides along walls, which it returns. */
export function walk(probe: Probe, from: Vec3, move: Vec3): Slide {
  const { controller } = probe;
  const { up } = controller;
  const walls: Hit[] = [];
  let position = from;
  let wanted = move;
  let slope: Vec3 | undefined;
  for (let i = 0; i < MAX_DEFLECTIONS; i++) {
    const level = deflectByWalls(wanted, walls, up);
    const rise = slope ? Math.max(0, -dot(level, slope) / dot(up, slope)) : 0;
    const { hit, left, position: reached } = sweep(probe, position, addScaled(level, up, rise));
    position = reached;
    if (!hit) break;
    wanted = scaled(wanted, left);
    if (isWalkable(controller, hit, position)) slope = hit.normal;
    else walls.push(hit);
  }
  return { position, hits: walls };
}

/** What is left of a level move or velocity. Each wall counts as upright, so none is climbed. */
export function deflectByWalls(move: Vec3, walls: readonly Hit[], up: Vec3): Vec3 {
  return deflect(
    move,
    walls.flatMap(({ normal }) => directionOf(across(normal, up)) ?? []),
  );
}

/**
 * Tries a level move that a wall has cut short once more, from `maxStepHeight` higher up. Returns
 * nothing unless the character gets further that way, and comes down on a floor.
 *
 * @param start - Where the character stood before the move.
 * @param blocked - The result of the move at floor level.
 */
export function stepUp(
  probe: Probe,
  start: Footing,
  move: Vec3,
  blocked: Slide,
): Slide | undefined {
  const { up, maxStepHeight } = probe.controller;
  if (maxStepHeight <= 0 || blocked.hits.every(({ isDynamic }) => isDynamic)) return undefined;

  const raised = sweep(probe, start.position, scaled(up, maxStepHeight)).position;
  const { position, hits } = walk(probe, raised, move);
  const gain = dot(subtract(position, blocked.position), move) / dot(move, move);
  if (gain < 0.01) return undefined;

  const height = dot(subtract(position, start.position), up);
  const landing = findFooting(probe, position, height + TOUCH_METRES);
  if (!landing || landing.floor.isDynamic) return undefined;
  const rise = dot(subtract(landing.floor.point, start.floor.point), up);
  if (rise > maxStepHeight + STEP_TOLERANCE_METRES) return undefined;
  return { position: landing.position, hits };
}

/** Keeps a character that has made a level `move` on the floor, down a slope or a step. */
export function followFloor(probe: Probe, from: Vec3, move: Vec3): Footing | undefined {
  const { maxStepHeight, keepContactTolerance } = probe.controller;
  const cosine = Math.min(1, floorCosineOf(probe.controller));
  const steepestDrop = (lengthOf(move) * Math.sqrt(1 - cosine * cosine)) / cosine;
  return findFooting(probe, from, steepestDrop + Math.max(maxStepHeight, keepContactTolerance));
}

/** The floor that is straight below the character, within `depth`. */
export function findFooting(probe: Probe, from: Vec3, depth: number): Footing | undefined {
  const { up } = probe.controller;
  const { position, hit } = sweep(probe, from, scaled(up, -depth));
  if (!hit) return undefined;
  if (isFloor(probe, hit, position)) return { position, floor: hit };
  // The character may touch the edge of a step and a steep face at once.
  const floor = probe
    .around(position)
    .hits.find(
      (other) =>
        other !== hit &&
        other.gap < TOUCH_METRES &&
        dot(other.normal, up) > 0 &&
        isFloor(probe, other, position),
    );
  return floor && { position, floor };
}
