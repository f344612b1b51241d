// Blends rotations, four rows at a time, in two stages that leave their results in scratch space.
//
// Each operation on a rotation waits for the one before it. A loop that goes all the way from poses
// to matrices is too long for the CPU to overlap its iterations, and so it mostly waits. A short
// loop for each stage keeps the CPU busy.
import { add, arcWeight, blendMask, current, mul, previous, QW, QX, QY, QZ, sub } from './blend';

/** How many rows the scratch space holds. ../pose-blend.ts reserves it. */
export const SCRATCH_ROWS: usize = 32;

const SCRATCH_OFFSET_BYTES: usize = 128;
const SCRATCH_ROW_BYTES: usize = 20;

/** The address of the five vectors of scratch space for the four rows from `row` on. */
export function scratchOf(blend: usize, row: usize): usize {
  return blend + SCRATCH_OFFSET_BYTES + (row % SCRATCH_ROWS) * SCRATCH_ROW_BYTES;
}

/** The first stage. Stores the weights of the current and of the previous rotations. */
export function weighRotations(blend: usize, row: usize, scratch: usize): void {
  const xy = add(product(blend, QX, row), product(blend, QY, row));
  const dot = add(xy, add(product(blend, QZ, row), product(blend, QW, row)));
  const weight = arcWeight(blend, f32x4.pmin(f32x4.abs(dot), f32x4.splat(1)));
  v128.store(scratch, sub(f32x4.splat(1), v128.and(weight, blendMask(blend, row))));
  // q and -q are the same rotation; start from whichever is nearer.
  v128.store(scratch, v128.xor(weight, v128.and(dot, i32x4.splat(1 << 31))), 16);
}

/**
 * The second stage. Replaces the weights with the blended x, y, z and w, followed by 2 over their
 * squared length.
 */
export function mixRotations(blend: usize, row: usize, scratch: usize): void {
  const stay = v128.load(scratch);
  const back = v128.load(scratch, 16);
  const mask = blendMask(blend, row);
  const x = mixed(blend, QX, row, stay, back, mask);
  const y = mixed(blend, QY, row, stay, back, mask);
  const z = mixed(blend, QZ, row, stay, back, mask);
  const w = mixed(blend, QW, row, stay, back, mask);
  v128.store(scratch, x);
  v128.store(scratch, y, 16);
  v128.store(scratch, z, 32);
  v128.store(scratch, w, 48);

  // Dividing by the squared length normalises without a root. A quaternion of zeros does not turn.
  const squared = add(add(mul(x, x), mul(y, y)), add(mul(z, z), mul(w, w)));
  v128.store(scratch, f32x4.div(f32x4.splat(2), add(squared, f32x4.splat(1e-30))), 64);
}

function product(blend: usize, column: usize, row: usize): v128 {
  return mul(previous(blend, column, row), current(blend, column, row));
}

function mixed(blend: usize, column: usize, row: usize, stay: v128, back: v128, mask: v128): v128 {
  const before = v128.and(mul(previous(blend, column, row), back), mask);
  return add(mul(current(blend, column, row), stay), before);
}
