// Culling and levels, four rows at a time. `view` is the address of a block that
// ../batch-simd.ts fills.
import { add, blended, mul, splat, sub, SX, SY, SZ } from './blend';

const EYE = 96;
const RADIUS = 108;
const LINES = 112;

/** Which of a line's three distances: as given, moved inwards, or moved outwards. */
export const PLAIN = 0;
export const INNER = 4;
export const OUTER = 8;

/** The radius of each row's sphere, with enough to spare for rounding. */
export function reachOf(view: usize, blend: usize, row: usize, mask: v128, far: v128): v128 {
  const sx = f32x4.abs(blended(blend, SX, row, mask));
  const sy = f32x4.abs(blended(blend, SY, row, mask));
  const sz = f32x4.abs(blended(blend, SZ, row, mask));
  const scale = f32x4.pmax(f32x4.pmax(sx, sy), sz);
  return add(mul(scale, splat(view + RADIUS)), mul(far, f32x4.splat(1e-6)));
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

export function fromEye(view: usize, x: v128, y: v128, z: v128): v128 {
  const dx = sub(x, splat(view + EYE));
  const dy = sub(y, splat(view + EYE + 4));
  const dz = sub(z, splat(view + EYE + 8));
  return f32x4.sqrt(add(add(mul(dx, dx), mul(dy, dy)), mul(dz, dz)));
}

/** How many of the first `count` lines each distance is past. */
export function linesPast(view: usize, count: usize, kind: usize, distance: v128): v128 {
  let past = i32x4.splat(0);
  for (let line = view; line < view + count * 12; line += 12) {
    past = i32x4.sub(past, f32x4.ge(distance, splat(line + LINES + kind)));
  }
  return past;
}
