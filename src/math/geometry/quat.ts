import { cos, hypot, sin } from '../../internal/portable-math';
import { fail, requireFinite, requireObject } from '../../internal/validate';
import { addScaled, cross, dot, type Vec3 } from './vec3';

/** A rotation as a unit quaternion, in plain data. Babylon's `Quaternion` fits too. */
export interface Quat {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly w: number;
}

/** Above this cosine a straight line matches the arc, and the arc's formula nears 0 / 0. */
const NEARLY_PARALLEL_COSINE = 1 - 1e-9;

/**
 * The rotation by `angle` around `axis`, in the same sense as Babylon's. Its last bits differ
 * between engines, so a simulation uses {@link rotationAround}.
 *
 *     axisAngle({ x: 0, y: 1, z: 0 }, Math.PI / 2)  // turns +z to +x
 *
 * @param axis - A vector of any length but 0.
 * @param angle - The angle, in radians.
 */
export function axisAngle(axis: Vec3, angle: number): Quat {
  return fromAxisAngle('axisAngle', Math, axis, angle);
}

/**
 * The rotation that {@link axisAngle} gives, with the same bits in every engine. Use it in a
 * simulation.
 *
 *     rotationAround({ x: 0, y: 1, z: 0 }, Math.PI / 2)  // turns +z to +x
 *
 * @param axis - A vector of any length but 0.
 * @param angle - The angle, in radians.
 */
export function rotationAround(axis: Vec3, angle: number): Quat {
  return fromAxisAngle('rotationAround', { sin, cos, hypot }, axis, angle);
}

function fromAxisAngle(
  call: string,
  math: Pick<Math, 'sin' | 'cos' | 'hypot'>,
  axis: Vec3,
  angle: number,
): Quat {
  requireObject(call, 'axis', axis);
  const { x, y, z } = axis;
  requireFinite(call, 'axis.x', x);
  requireFinite(call, 'axis.y', y);
  requireFinite(call, 'axis.z', z);
  requireFinite(call, 'angle', angle);
  const length = math.hypot(x, y, z);
  if (length === 0) fail(call, "axis's length", 'more than 0', length);

  const sine = math.sin(angle / 2);
  return {
    x: (x / length) * sine,
    y: (y / length) * sine,
    z: (z / length) * sine,
    w: math.cos(angle / 2),
  };
}

/**
 * A new rotation, `alpha` of the way from `from` to `to`, at an even speed and the short way round:
 * from 350° to 10° it passes 0°, not 180°.
 */
export function slerp(from: Quat, to: Quat, alpha: number): Quat {
  const alignment = dot(from, to) + from.w * to.w;
  const cosine = Math.abs(alignment);

  let fromWeight = 1 - alpha;
  let toWeight = alpha;
  if (cosine < NEARLY_PARALLEL_COSINE) {
    const arc = Math.acos(cosine);
    const sine = Math.sin(arc);
    fromWeight = Math.sin(fromWeight * arc) / sine;
    toWeight = Math.sin(toWeight * arc) / sine;
  }
  // q and -q are the same rotation; head for whichever is nearer.
  if (alignment < 0) toWeight = -toWeight;

  return {
    x: from.x * fromWeight + to.x * toWeight,
    y: from.y * fromWeight + to.y * toWeight,
    z: from.z * fromWeight + to.z * toWeight,
    w: from.w * fromWeight + to.w * toWeight,
  };
}

export const IDENTITY: Quat = { x: 0, y: 0, z: 0, w: 1 };

/** The rotation that turns by `inner`, then by `outer`. */
export function multiply(outer: Quat, inner: Quat): Quat {
  const { x, y, z } = addScaled(addScaled(cross(outer, inner), inner, outer.w), outer, inner.w);
  return { x, y, z, w: outer.w * inner.w - dot(outer, inner) };
}

export function invert({ x, y, z, w }: Quat): Quat {
  return { x: -x, y: -y, z: -z, w };
}

/** How far a rotation turns, from 0 to π. */
export function angleOf(rotation: Quat): number {
  return 2 * Math.atan2(Math.sqrt(dot(rotation, rotation)), Math.abs(rotation.w));
}
