/**
 * Arithmetic on vectors of {@link Fixed} numbers.
 *
 * @module
 */
import { requireObject } from '../../internal/validate';
import type { Vec3 } from '../geometry';
import { norm, product } from './exact';
import { checked, type Fixed, type FixedVec3, ONE, toFixed } from './representation';

/** The origin, as a frozen object. */
export const ZERO: FixedVec3 = /* @__PURE__ */ Object.freeze({
  x: 0 as Fixed,
  y: 0 as Fixed,
  z: 0 as Fixed,
});

/** The nearest fixed-point vector to an ordinary one. */
export function from(v: Vec3): FixedVec3 {
  const call = 'fixedVec3.from';
  requireObject(call, 'the vector', v);
  return { x: toFixed(call, 'x', v.x), y: toFixed(call, 'y', v.y), z: toFixed(call, 'z', v.z) };
}

/** The same vector in ordinary numbers, exactly. */
export function toVec3(v: FixedVec3): Vec3 {
  return { x: v.x / ONE, y: v.y / ONE, z: v.z / ONE };
}

/** `a + b`, axis by axis. */
export function add(a: FixedVec3, b: FixedVec3): FixedVec3 {
  return vector('fixedVec3.add', a.x + b.x, a.y + b.y, a.z + b.z);
}

/** `a - b`, axis by axis. */
export function sub(a: FixedVec3, b: FixedVec3): FixedVec3 {
  return vector('fixedVec3.sub', a.x - b.x, a.y - b.y, a.z - b.z);
}

/** Each component times `by`, rounded down. */
export function scale(v: FixedVec3, by: Fixed): FixedVec3 {
  return vector('fixedVec3.scale', product(v.x, by), product(v.y, by), product(v.z, by));
}

/** The dot product. Each of its three products is rounded down, and must be in range. */
export function dot(a: FixedVec3, b: FixedVec3): Fixed {
  const call = 'fixedVec3.dot';
  return checked(call, term(call, a.x, b.x) + term(call, a.y, b.y) + term(call, a.z, b.z));
}

/** The cross product. Each of its six products is rounded down, and must be in range. */
export function cross(a: FixedVec3, b: FixedVec3): FixedVec3 {
  const call = 'fixedVec3.cross';
  return vector(
    call,
    term(call, a.y, b.z) - term(call, a.z, b.y),
    term(call, a.z, b.x) - term(call, a.x, b.z),
    term(call, a.x, b.y) - term(call, a.y, b.x),
  );
}

/** The length, rounded down. The squared length need not be in range. */
export function length(v: FixedVec3): Fixed {
  return checked('fixedVec3.length', norm(v.x, v.y, v.z));
}

/** The distance between two points, rounded down. The squared distance need not be in range. */
export function distance(a: FixedVec3, b: FixedVec3): Fixed {
  return checked('fixedVec3.distance', norm(a.x - b.x, a.y - b.y, a.z - b.z));
}

/** The vector of length 1 that points the same way, to 2⁻¹⁶ a component. Zero stays zero. */
export function normalize(v: FixedVec3): FixedVec3 {
  // The length is computed in doubles, since a short vector's length has too few bits once it is
  // rounded.
  const size = Math.sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
  if (size === 0) return ZERO;
  const unit = (component: Fixed): number => Math.trunc((component / size) * ONE);
  return vector('fixedVec3.normalize', unit(v.x), unit(v.y), unit(v.z));
}

/** `fixed.lerp` on each component. */
export function lerp(a: FixedVec3, b: FixedVec3, t: Fixed): FixedVec3 {
  return vector(
    'fixedVec3.lerp',
    a.x + product(b.x - a.x, t),
    a.y + product(b.y - a.y, t),
    a.z + product(b.z - a.z, t),
  );
}

function term(call: string, a: Fixed, b: Fixed): Fixed {
  return checked(call, product(a, b));
}

function vector(call: string, x: number, y: number, z: number): FixedVec3 {
  return { x: checked(call, x), y: checked(call, y), z: checked(call, z) };
}
