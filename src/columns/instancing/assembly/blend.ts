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

/** Moves from `now` towards `before` by `weight`, in the lanes of `mask`. */
export function towards(now: v128, before: v128, weight: v128, mask: v128): v128 {
  return add(now, v128.and(mul(sub(before, now), weight), mask));
}

export function blended(blend: usize, column: usize, row: usize, mask: v128): v128 {
  const before = previous(blend, column, row);
  return towards(current(blend, column, row), before, splat(blend + WEIGHT_OFFSET_BYTES), mask);
}

/** The weight that makes a straight blend of two rotations land where a slerp does. */
export function arcWeight(blend: usize, cosine: v128): v128 {
  let weight = splat(blend + ARC_OFFSET_BYTES + 16);
  weight = add(mul(weight, cosine), splat(blend + ARC_OFFSET_BYTES + 12));
  weight = add(mul(weight, cosine), splat(blend + ARC_OFFSET_BYTES + 8));
  weight = add(mul(weight, cosine), splat(blend + ARC_OFFSET_BYTES + 4));
  return add(mul(weight, cosine), splat(blend + ARC_OFFSET_BYTES));
}
