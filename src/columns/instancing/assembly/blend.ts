// Blends poses, four rows at a time. `blend` is the address of the block that ../pose-blend.ts
// fills.

export const X = 0;
export const Y = 1;
export const Z = 2;
export const QX = 3;
export const QY = 4;
export const QZ = 5;
export const QW = 6;
export const SX = 7;
export const SY = 8;
export const SZ = 9;

const PREVIOUS_OFFSET_BYTES = 40;
const WEIGHT_OFFSET_BYTES = 80;
const ARC_OFFSET_BYTES = 84;

export function add(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}

export function sub(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}

export function mul(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}

/** Loads the float at an address into every lane. */
export function splat(address: usize): v128 {
  return v128.load32_splat(address);
}

export function current(blend: usize, column: usize, row: usize): v128 {
  return v128.load(load<usize>(blend + column * 4) + row * 4);
}

export function previous(blend: usize, column: usize, row: usize): v128 {
  return v128.load(load<usize>(blend + column * 4, PREVIOUS_OFFSET_BYTES) + row * 4);
}

/** Returns a mask of all ones in the lanes to blend: the rows whose previous x is not NaN. */
export function blendMask(blend: usize, row: usize): v128 {
  const x = previous(blend, X, row);
  return f32x4.eq(x, x);
}

/** Moves from the current values towards the previous ones, in the lanes of `mask`. */
export function blended(blend: usize, column: usize, row: usize, mask: v128): v128 {
  const now = current(blend, column, row);
  const step = mul(sub(previous(blend, column, row), now), splat(blend + WEIGHT_OFFSET_BYTES));
  return add(now, v128.and(step, mask));
}

/** The weight that makes a straight blend of two rotations land where a slerp does. */
export function arcWeight(blend: usize, cosine: v128): v128 {
  // The two halves of the polynomial do not wait for each other, as the steps of Horner's rule do.
  const arc = blend + ARC_OFFSET_BYTES;
  const square = mul(cosine, cosine);
  const low = add(splat(arc), mul(splat(arc + 4), cosine));
  const high = add(add(splat(arc + 8), mul(splat(arc + 12), cosine)), mul(splat(arc + 16), square));
  return add(low, mul(square, high));
}
