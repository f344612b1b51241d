// Integer arithmetic whose intermediate values need more than a double's 53 bits. Operands are raw
// values or differences of two, and a result is exact whenever it is below 2^50.

const SCALE = 0x1_0000;
const LIMB_BASE = 0x100_0000;
const SAFE = Number.MAX_SAFE_INTEGER;

/** `a * b / 2^16`, rounded down. */
export function product(a: number, b: number): number {
  const rounded = (a * b) / SCALE;
  const whole = Math.floor(rounded);
  if (whole !== rounded) return whole;

  // Rounding never passes a whole number, but it may land on one from just below. Then the true
  // fraction, which is the low 16 bits of the exact product, is nearly 1.
  return Math.imul(a, b) & 0x8000 ? whole - 1 : whole;
}

/** `a * 2^16 / b`, rounded towards zero. */
export function quotient(a: number, b: number): number {
  const dividend = a * SCALE;
  if (Math.abs(dividend) <= SAFE) return Math.trunc(dividend / b);

  // The division could round up to a whole number. `%` is always exact, and without the remainder
  // the true quotient is whole, so it is the nearest.
  return Math.round((dividend - (dividend % b)) / b);
}

/** `√(a * 2^16)`, rounded down. */
export function root(a: number): number {
  const square = a * SCALE;
  const guess = Math.floor(Math.sqrt(square));

  // The root may have been rounded up to a whole number: square it in two parts to see.
  const high = Math.floor(guess / SCALE) * SCALE;
  const low = guess - high;
  return square - high * high < low * (2 * high + low) ? guess - 1 : guess;
}

/** `√(x² + y² + z²)`, rounded down. */
export function norm(x: number, y: number, z: number): number {
  const guess = Math.round(Math.sqrt(x * x + y * y + z * z));
  return excess(x, y, z, guess) < 0 ? guess - 1 : guess;
}

/** `x² + y² + z² − r²` by long multiplication in base 2^24. Exact, as the terms nearly cancel. */
function excess(x: number, y: number, z: number, r: number): number {
  const x1 = Math.trunc(x / LIMB_BASE);
  const y1 = Math.trunc(y / LIMB_BASE);
  const z1 = Math.trunc(z / LIMB_BASE);
  const r1 = Math.trunc(r / LIMB_BASE);
  const x0 = x - x1 * LIMB_BASE;
  const y0 = y - y1 * LIMB_BASE;
  const z0 = z - z1 * LIMB_BASE;
  const r0 = r - r1 * LIMB_BASE;

  const high = x1 * x1 + y1 * y1 + z1 * z1 - r1 * r1;
  const middle = 2 * (x1 * x0 + y1 * y0 + z1 * z0 - r1 * r0);
  const low = x0 * x0 + y0 * y0 + z0 * z0 - r0 * r0;
  return (high * LIMB_BASE + middle) * LIMB_BASE + low;
}
