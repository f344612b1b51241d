import { axisAngle, slerp, type Pose } from 'tickstream/math';

/** Where the player is steering: a direction of length 1, or 0. */
export interface Stick {
  readonly x: number;
  readonly z: number;
}

/** How far a ship may go from the middle of its lane. */
export const REACH = { x: 6.5, z: 1 };
/** Units a second. */
const SPEED = 5;
/** How eagerly a ship turns to face its course. */
const TURN_RATE = 12;
const UP = { x: 0, y: 1, z: 0 };

/** The whole game: the ship after `seconds` of steering. It knows nothing of frames. */
export function move(ship: Pose, stick: Stick, seconds: number): Pose {
  if (stick.x === 0 && stick.z === 0) return { ...ship };

  const { x, y, z } = ship.position;
  const course = axisAngle(UP, Math.atan2(stick.x, stick.z));
  return {
    position: {
      x: within(REACH.x, x + stick.x * SPEED * seconds),
      y,
      z: within(REACH.z, z + stick.z * SPEED * seconds),
    },
    rotation: slerp(ship.rotation ?? course, course, 1 - Math.exp(-TURN_RATE * seconds)),
  };
}

function within(reach: number, value: number): number {
  return Math.max(-reach, Math.min(reach, value));
}
