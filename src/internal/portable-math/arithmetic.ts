/** A number with about twice the usual precision: `high + low`, where `low` is far smaller. */
export interface DoubleDouble {
  readonly high: number;
  readonly low: number;
}

/** 2²⁷ + 1, which splits a double into two halves whose products are exact. */
const SPLITTER = 134_217_729;

/** What rounding drops from `a + b` (Knuth's two-sum). */
export function sumError(a: number, b: number): number {
  const sum = a + b;
  const partOfB = sum - a;
  return a - (sum - partOfB) + (b - partOfB);
}

/** What rounding drops from `a * b` (Dekker's two-product). Both must be far from overflow. */
export function productError(a: number, b: number): number {
  const aHigh = upperHalf(a);
  const bHigh = upperHalf(b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

function upperHalf(x: number): number {
  const scaled = x * SPLITTER;
  return scaled - (scaled - x);
}

/** A polynomial's value at `x`, by Horner's rule. The constant term comes first. */
export function polynomial(x: number, coefficients: readonly number[]): number {
  let sum = 0;
  for (let i = coefficients.length - 1; i >= 0; i--) sum = sum * x + coefficients[i]!;
  return sum;
}
