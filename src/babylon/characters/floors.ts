// Decides what a character can stand on and walk up.
import { addScaled, dot, type Vec3 } from '../../math/geometry';
import type { Controller } from './controller';
import type { Hit, Probe, Surface } from './probe';
import { across, directionOf, subtract } from './vectors';

/** As in Babylon, a surface that is steeper than this is a wall, whatever `maxSlopeCosine` says. */
const MIN_FLOOR_COSINE = 0.1;
/** A slope of exactly the greatest angle is walkable, in spite of Havok's rounding. */
const COSINE_TOLERANCE = 1e-4;
/** A step of exactly `maxStepHeight` can be climbed, in spite of Havok's rounding. */
export const STEP_TOLERANCE_METRES = 5e-3;
/** How far to each side of an edge to look for the two treads of a step. */
const TREAD_PROBE_METRES = 0.02;

/** The cosine of the steepest slope that the character can walk on. */
export function floorCosineOf({ maxSlopeCosine }: Controller): number {
  return Math.max(maxSlopeCosine, MIN_FLOOR_COSINE) - COSINE_TOLERANCE;
}

export function isGentle(controller: Controller, { normal }: Surface): boolean {
  return dot(normal, controller.up) >= floorCosineOf(controller);
}

/**
 * Whether the character at `position` can walk up a surface. A capsule's round foot meets a low
 * edge as if it were a slope, so a `maxStepHeight` also limits the height of the contact.
 */
export function isWalkable(controller: Controller, hit: Hit, position: Vec3): boolean {
  const { up, maxStepHeight, footOffset, keepDistance } = controller;
  if (!isGentle(controller, hit)) return false;
  const height = dot(subtract(hit.point, position), up) + footOffset + keepDistance;
  return maxStepHeight <= 0 || height <= maxStepHeight + STEP_TOLERANCE_METRES;
}

/** Whether the character at `position` can stand on a surface that is below it. */
export function isFloor(probe: Probe, hit: Hit, position: Vec3): boolean {
  return isWalkable(probe.controller, hit, position) || isEdgeOfStep(probe, hit);
}

/** Halfway up or down a step, a capsule rests on the edge, where the normal is steep. */
function isEdgeOfStep(probe: Probe, { point, normal, isDynamic }: Hit): boolean {
  const { controller } = probe;
  const { up, maxStepHeight } = controller;
  const outwards = directionOf(across(normal, up));
  if (maxStepHeight <= 0 || isDynamic || !outwards) return false;

  const headroom = 2 * TREAD_PROBE_METRES;
  const hasTread = (side: number, depth: number): boolean => {
    const beside = addScaled(point, outwards, side * TREAD_PROBE_METRES);
    const tread = probe.below(addScaled(beside, up, headroom), headroom + depth);
    return tread !== undefined && isGentle(controller, tread);
  };
  return hasTread(-1, headroom) && hasTread(1, maxStepHeight + headroom);
}
