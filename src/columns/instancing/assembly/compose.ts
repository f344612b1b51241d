import { add, arcWeight, blended, blendMask, current, mul, previous, sub, towards } from './blend';
import { QW, QX, QY, QZ, SX, SY, SZ, X, Y, Z } from './blend';

/** Blends the poses of four rows from `row` on, and writes their matrices at `a`, `b`, `c`, `d`. */
export function composeFour(
  blend: usize,
  row: usize,
  a: usize,
  b: usize,
  c: usize,
  d: usize,
): void {
  const mask = blendMask(blend, row);
  const x0 = previous(blend, QX, row);
  const y0 = previous(blend, QY, row);
  const z0 = previous(blend, QZ, row);
  const w0 = previous(blend, QW, row);
  const x1 = current(blend, QX, row);
  const y1 = current(blend, QY, row);
  const z1 = current(blend, QZ, row);
  const w1 = current(blend, QW, row);

  // q and -q are the same rotation; start from whichever is nearer.
  const dot = add(add(mul(x0, x1), mul(y0, y1)), add(mul(z0, z1), mul(w0, w1)));
  const sign = v128.and(dot, i32x4.splat(1 << 31));
  const weight = arcWeight(blend, f32x4.pmin(v128.xor(dot, sign), f32x4.splat(1)));
  const x = towards(x1, v128.xor(x0, sign), weight, mask);
  const y = towards(y1, v128.xor(y0, sign), weight, mask);
  const z = towards(z1, v128.xor(z0, sign), weight, mask);
  const w = towards(w1, v128.xor(w0, sign), weight, mask);

  // Dividing by the squared length normalises without a root. A quaternion of zeros does not turn.
  const squared = add(add(mul(x, x), mul(y, y)), add(mul(z, z), mul(w, w)));
  const twice = f32x4.div(f32x4.splat(2), add(squared, f32x4.splat(1e-30)));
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

  const zero = f32x4.splat(0);
  const one = f32x4.splat(1);
  let s = blended(blend, SX, row, mask);
  // prettier-ignore
  {
    put(a, b, c, d, 0, mul(sub(one, add(yy, zz)), s), mul(add(xy, wz), s), mul(sub(xz, wy), s), zero);
    s = blended(blend, SY, row, mask);
    put(a, b, c, d, 16, mul(sub(xy, wz), s), mul(sub(one, add(xx, zz)), s), mul(add(yz, wx), s), zero);
    s = blended(blend, SZ, row, mask);
    put(a, b, c, d, 32, mul(add(xz, wy), s), mul(sub(yz, wx), s), mul(sub(one, add(xx, yy)), s), zero);
  }
  const px = blended(blend, X, row, mask);
  const py = blended(blend, Y, row, mask);
  const pz = blended(blend, Z, row, mask);
  put(a, b, c, d, 48, px, py, pz, one);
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
