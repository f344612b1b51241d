// A rider takes its platform's velocity along in its own time. If both are slowed, that is more than
// the platform has moved in the world's time, and it is right only if the platform speeds up when
// the rider does. So the platform is watched until the rider lands.
import type { Ground } from './ground';
import { lengthOf } from './vectors';

/** What a character in the air has kept of a slowed platform's velocity. */
export interface Takeoff {
  readonly ground: Ground;
  /** The platform's speed at the take-off, in the world's time. */
  readonly worldSpeed: number;
  /** The speed that the character has kept, in its own time. */
  readonly ownSpeed: number;
  /** The part of the character's upward speed that the platform has given it. */
  readonly lift: number;
}

/**
 * The share of its kept speed that a character may go on with, so that it is no faster than the
 * platform was or now is. Call it once in each step.
 *
 * @param scale - How fast the character's time runs. A fast zone speeds up all of its motion alike.
 * @param stepSeconds - The length of the step in the world's time.
 */
export function shareToKeep(takeoff: Takeoff, scale: number, stepSeconds: number): number {
  const { ground, worldSpeed, ownSpeed } = takeoff;
  const ride = ground.ride(ground.floor.point);
  const limit = Math.max(worldSpeed, ride ? lengthOf(ride.move) / stepSeconds : 0);
  const speed = ownSpeed * Math.min(1, scale);
  return speed > limit ? limit / speed : 1;
}
