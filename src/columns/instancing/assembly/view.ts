// Frustum culling and levels of detail, four rows at a time. `view` is the address of the block
// that ../batch-simd.ts fills.
import { add, mul, splat, sub } from './blend';

const EYE_OFFSET_BYTES = 96;
const RADIUS_OFFSET_BYTES = 108;
const THRESHOLDS_OFFSET_BYTES = 112;

/**
 * The byte offsets of a threshold's three distances: as given, and moved inwards or outwards by the
 * hysteresis.
 */
export const PLAIN = 0;
export const INNER = 4;
export const OUTER = 8;

/**
 * The radius of each row's bounding sphere, with a margin for rounding that grows with `far`, the
 * distance from the origin.
 */
export function reachOf(view: usize, sx: v128, sy: v128, sz: v128, far: v128): v128 {
  const scale = f32x4.pmax(f32x4.pmax(f32x4.abs(sx), f32x4.abs(sy)), f32x4.abs(sz));
  return add(mul(scale, splat(view + RADIUS_OFFSET_BYTES)), mul(far, f32x4.splat(1e-6)));
}

/** A bit for each row whose scale is negative on one axis, or on all three. */
export function mirrored(sx: v128, sy: v128, sz: v128): i32 {
  const zero = f32x4.splat(0);
  const xy = v128.xor(f32x4.lt(sx, zero), f32x4.lt(sy, zero));
  return i32x4.bitmask(v128.xor(xy, f32x4.lt(sz, zero)));
}

/** A bit for each sphere that is wholly behind one of the first `count` planes. */
export function outside(view: usize, count: usize, x: v128, y: v128, z: v128, reach: v128): i32 {
  let behind = i32x4.splat(0);
  for (let plane = view; plane < view + count * 16; plane += 16) {
    const xy = add(mul(x, splat(plane)), mul(y, splat(plane + 4)));
    const distance = add(xy, add(mul(z, splat(plane + 8)), splat(plane + 12)));
    behind = v128.or(behind, f32x4.lt(distance, f32x4.neg(reach)));
  }
  return i32x4.bitmask(behind);
}

export function distanceFromEye(view: usize, x: v128, y: v128, z: v128): v128 {
  const dx = sub(x, splat(view + EYE_OFFSET_BYTES));
  const dy = sub(y, splat(view + EYE_OFFSET_BYTES + 4));
  const dz = sub(z, splat(view + EYE_OFFSET_BYTES + 8));
  return f32x4.sqrt(add(add(mul(dx, dx), mul(dy, dy)), mul(dz, dz)));
}

/** How many of the first `count` thresholds each distance has passed. */
export function thresholdsPassed(view: usize, count: usize, kind: usize, distance: v128): v128 {
  let past = i32x4.splat(0);
  for (let at = view; at < view + count * 12; at += 12) {
    past = i32x4.sub(past, f32x4.ge(distance, splat(at + THRESHOLDS_OFFSET_BYTES + kind)));
  }
  return past;
}
