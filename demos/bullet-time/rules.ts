import type { StickState, Tick } from 'tickstream';
// Unlike those of `Math`, these functions agree in every engine, so a recording plays in Node too.
import { atan2, cos, exp, hypot, rotationAround, sin } from 'tickstream/math';
import type { Pose, Quat, Vec3 } from 'tickstream/math';

export interface Runner extends Pose {
  /** The angle that it faces, about the vertical. */
  readonly heading: number;
  /** How hard it runs, from 0 to 1. */
  readonly effort: number;
  /** How long nobody has steered it, in seconds. */
  readonly unattended: number;
}

export interface Bullet extends Pose {
  readonly velocity: Vec3;
}

/** The radius of the ring in which the player runs. The robots walk around it. */
export const RING = 5.2;
export const PATROL = 6.5;
export const ROBOTS = 3;
/** Units a second. */
export const SPEED = { runner: 4.5, robot: 1.3, bullet: 9 };
/** Seconds without steering, after which the runner goes jogging by itself. */
const PATIENCE = 8;
const MUZZLE = { height: 1.55, reach: 1.2 };
const HIT_RADIUS = 0.45;
const UP = { x: 0, y: 1, z: 0 };

export const START: Runner = {
  position: { x: 0, y: 0, z: -2 },
  heading: Math.PI / 2,
  rotation: facing(1, 0),
  effort: 0,
  unattended: PATIENCE,
};

/** The runner after one tick. */
export function run(runner: Runner, stick: StickState, { time, deltaSeconds }: Tick): Runner {
  const unattended = stick.x || stick.y ? 0 : runner.unattended + deltaSeconds;
  const course = unattended < PATIENCE ? stick : jog(runner.position, time / 1000);
  const effort = hypot(course.x, course.y);
  const x = runner.position.x + course.x * SPEED.runner * deltaSeconds;
  const z = runner.position.z + course.y * SPEED.runner * deltaSeconds;
  const inside = Math.min(1, RING / hypot(x, z));
  const agility = 1 - exp(-14 * deltaSeconds);
  const turn = effort && atan2(course.x, course.y) - runner.heading;
  const heading = runner.heading + atan2(sin(turn), cos(turn)) * agility; // The short way round.
  return {
    position: deltaSeconds ? { x: x * inside, y: 0, z: z * inside } : runner.position,
    heading,
    rotation: rotationAround(UP, heading),
    effort: runner.effort + (effort - runner.effort) * agility,
    unattended,
  };
}

/** Where a robot is at a time of its timeline, having started `share` of the way round. */
export function patrol(share: number, time: number): Pose {
  const angle = 2 * Math.PI * share + (SPEED.robot / PATROL) * (time / 1000);
  const [x, z] = [cos(angle), sin(angle)];
  return { position: { x: x * PATROL, y: 0, z: z * PATROL }, rotation: facing(-z, x) };
}

/** A bullet as it leaves the gun of a robot at `from`. */
export function shoot(from: Vec3, target: Vec3): Bullet {
  const range = distance(from, target);
  const [x, z] = [(target.x - from.x) / range, (target.z - from.z) / range];
  return {
    position: { x: from.x + x * MUZZLE.reach, y: MUZZLE.height, z: from.z + z * MUZZLE.reach },
    rotation: facing(x, z),
    velocity: { x: x * SPEED.bullet, y: 0, z: z * SPEED.bullet },
  };
}

/** The bullet after one tick. */
export function fly(bullet: Bullet, { deltaSeconds }: Tick): Bullet {
  const {
    position: { x, y, z },
    velocity,
  } = bullet;
  return {
    ...bullet,
    position: { x: x + velocity.x * deltaSeconds, y, z: z + velocity.z * deltaSeconds },
  };
}

export function hits(bullet: Bullet, runner: Runner): boolean {
  return distance(bullet.position, runner.position) < HIT_RADIUS;
}

export function isInPlay({ position }: Bullet): boolean {
  return hypot(position.x, position.z) < PATROL + 1.5;
}

/** Steers after a point that draws a figure of eight. */
function jog(from: Vec3, seconds: number): StickState {
  const x = 4 * sin(seconds * 0.7) - from.x;
  const y = 2.6 * sin(seconds * 1.4) - from.z;
  const length = Math.max(1, hypot(x, y));
  return { x: x / length, y: y / length };
}

function facing(x: number, z: number): Quat {
  return rotationAround(UP, atan2(x, z));
}

/** Along the ground. */
function distance(a: Vec3, b: Vec3): number {
  return hypot(a.x - b.x, a.z - b.z);
}
