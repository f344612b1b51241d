import type { Quat, Vec3 } from '../../math/geometry';
import type { Lerp } from '../../time/operators';
import type { HavokBody, Transform, World } from '../havok';

/** How one kind of thing is read, led through its past and let go. */
export interface Rewinder<State> {
  readonly lerp: Lerp<State>;
  /** The state now. This is called after each step of the physics, also during a rewind. */
  read(): State;
  /** Called before each step in which the thing goes forward. */
  watch?(): void;
  /** Called before each step of a rewind. Has that step take the thing to a past state. */
  lead(state: State): void;
  /** Lets the thing go on from a past state. */
  release(state: State): void;
}

/** From Babylon's `PhysicsPrestepType`. */
export const NO_PRESTEP = 0;

/** A body that is further than this from where it should be has been teleported. */
const JUMP_METRES = 0.01;

export function isApart(a: Vec3, b: Vec3): boolean {
  return Math.abs(a.x - b.x) + Math.abs(a.y - b.y) + Math.abs(a.z - b.z) > JUMP_METRES;
}

/** A body that is turned further than this from how it should be has been teleported. */
const JUMP_RADIANS = 0.02;

export function isTurned(a: Quat, b: Quat): boolean {
  return Math.abs(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w) < 1 - JUMP_RADIANS ** 2 / 8;
}

/** Gives a kinematic body, or one of its thin instances, a pose to reach in the coming step. */
export function aim({ plugin }: World, body: HavokBody, index: number, target: Transform): void {
  const { position: p, rotation: q } = target;
  const { position, absoluteRotationQuaternion: rotation } = body.transformNode;
  plugin.setTargetTransform(
    body,
    position.clone().set(p.x, p.y, p.z),
    rotation.clone().set(q.x, q.y, q.z, q.w),
    index,
  );
}
