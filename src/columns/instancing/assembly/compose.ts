import { add, blended, blendMask, mul, sub, SX, SY, SZ, X, Y, Z } from './blend';

/**
 * Writes the matrices of four rows from `row` on at `a`, `b`, `c`, `d`. Positions and scales are
 * blended here, and the rotations are those that `mixRotations` left at `scratch`.
 */
// prettier-ignore
export function composeFour(
  blend: usize, row: usize, scratch: usize,
  a: usize, b: usize, c: usize, d: usize,
): void {
  const zero = f32x4.splat(0);
  const one = f32x4.splat(1);
  const mask = blendMask(blend, row);
  const px = blended(blend, X, row, mask);
  const py = blended(blend, Y, row, mask);
  const pz = blended(blend, Z, row, mask);
  put(a, b, c, d, 48, px, py, pz, one);

  const x = v128.load(scratch);
  const y = v128.load(scratch, 16);
  const z = v128.load(scratch, 32);
  const w = v128.load(scratch, 48);
  const twice = v128.load(scratch, 64);
  const x2 = mul(x, twice);
  const y2 = mul(y, twice);
  const z2 = mul(z, twice);
  const xx = mul(x, x2);
  const xy = mul(x, y2);
  const xz = mul(x, z2);
  const yy = mul(y, y2);
  const yz = mul(y, z2);
  const zz = mul(z, z2);
  const wx = mul(w, x2);
  const wy = mul(w, y2);
  const wz = mul(w, z2);

  let s = blended(blend, SX, row, mask);
  put(a, b, c, d, 0, mul(sub(one, add(yy, zz)), s), mul(add(xy, wz), s), mul(sub(xz, wy), s), zero);
  s = blended(blend, SY, row, mask);
  put(a, b, c, d, 16, mul(sub(xy, wz), s), mul(sub(one, add(xx, zz)), s), mul(add(yz, wx), s), zero);
  s = blended(blend, SZ, row, mask);
  put(a, b, c, d, 32, mul(add(xz, wy), s), mul(sub(yz, wx), s), mul(sub(one, add(xx, yy)), s), zero);
}

/** Transposes: the first lanes of `x`, `y`, `z`, `w` go to `a + at`, the second to `b + at`, ... */
// prettier-ignore
export function put(
  a: usize, b: usize, c: usize, d: usize, at: usize,
  x: v128, y: v128, z: v128, w: v128,
): void {
  const xyLow = v128.shuffle<f32>(x, y, 0, 4, 1, 5);
  const zwLow = v128.shuffle<f32>(z, w, 0, 4, 1, 5);
  const xyHigh = v128.shuffle<f32>(x, y, 2, 6, 3, 7);
  const zwHigh = v128.shuffle<f32>(z, w, 2, 6, 3, 7);
  v128.store(a + at, v128.shuffle<f64>(xyLow, zwLow, 0, 2));
  v128.store(b + at, v128.shuffle<f64>(xyLow, zwLow, 1, 3));
  v128.store(c + at, v128.shuffle<f64>(xyHigh, zwHigh, 0, 2));
  v128.store(d + at, v128.shuffle<f64>(xyHigh, zwHigh, 1, 3));
}
