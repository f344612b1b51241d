import { lerp } from './lerp';

const TURN_RADIANS = 2 * Math.PI;

/**
 * The angle `alpha` of the way from `from` to `to`, in radians, by the shorter way round. The
 * result is not wrapped: it starts at `from`, and ends at `to` give or take whole turns. Between
 * opposite directions it turns the positive way.
 *
 *     lerpAngle(3, -3, 0.5)  // π, where `lerp` would swing through 0
 */
export function lerpAngle(from: number, to: number, alpha: number): number {
  const turns = Math.ceil((to - from) / TURN_RADIANS - 0.5);
  return lerp(from, to - turns * TURN_RADIANS, alpha);
}
