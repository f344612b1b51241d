// Arithmetic on plain vectors, for moving along surfaces and around an up axis.
import { addScaled, cross, dot, type Quat, type Vec3 } from '../../math/geometry';

export const ZERO: Vec3 = { x: 0, y: 0, z: 0 };

/** A vector that is shorter than this has no direction. */
const MIN_LENGTH = 1e-9;

export function copy({ x, y, z }: Vec3): Vec3 {
  return { x, y, z };
}

export function isSame(a: Vec3, b: Vec3): boolean {
  return a.x === b.x && a.y === b.y && a.z === b.z;
}

export function scaled(vector: Vec3, factor: number): Vec3 {
  return addScaled(ZERO, vector, factor);
}

export function subtract(a: Vec3, b: Vec3): Vec3 {
  return addScaled(a, b, -1);
}

export function lengthOf(vector: Vec3): number {
  return Math.sqrt(dot(vector, vector));
}

/** The unit vector in the same direction, if there is a direction. */
export function directionOf(vector: Vec3): Vec3 | undefined {
  const length = lengthOf(vector);
  return length < MIN_LENGTH ? undefined : scaled(vector, 1 / length);
}

/** The vector without its part along a unit `axis`. */
export function across(vector: Vec3, axis: Vec3): Vec3 {
  return addScaled(vector, axis, -dot(vector, axis));
}

export function rotate(vector: Vec3, rotation: Quat): Vec3 {
  const arm = scaled(cross(rotation, vector), 2);
  return addScaled(addScaled(vector, arm, rotation.w), cross(rotation, arm), 1);
}

/** How far a rotation turns around a unit `axis`, from -π to π. */
export function angleAround(rotation: Quat, axis: Vec3): number {
  const sign = rotation.w < 0 ? -1 : 1;
  return 2 * Math.atan2(sign * dot(rotation, axis), sign * rotation.w);
}
