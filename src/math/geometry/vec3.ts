import { lerp } from './lerp';

/** A point or direction as plain data. Babylon's `Vector3` fits too. */
export interface Vec3 {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/**
 * A new vector, `alpha` of the way along the straight line from `from` to `to`.
 *
 *     lerpVec3({ x: 0, y: 0, z: 0 }, { x: 4, y: 8, z: 0 }, 0.25)  // { x: 1, y: 2, z: 0 }
 */
export function lerpVec3(from: Vec3, to: Vec3, alpha: number): Vec3 {
  return {
    x: lerp(from.x, to.x, alpha),
    y: lerp(from.y, to.y, alpha),
    z: lerp(from.z, to.z, alpha),
  };
}

export function addScaled(a: Vec3, b: Vec3, factor: number): Vec3 {
  return { x: a.x + b.x * factor, y: a.y + b.y * factor, z: a.z + b.z * factor };
}

export function dot(a: Vec3, b: Vec3): number {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

export function cross(a: Vec3, b: Vec3): Vec3 {
  return { x: a.y * b.z - a.z * b.y, y: a.z * b.x - a.x * b.z, z: a.x * b.y - a.y * b.x };
}
