// Powers of two, read from and written to a double's bits.

/** ln 2 in two parts. The first has 40 bits, so its product with any exponent is exact. */
export const LN2_HIGH = 0.6931471805601177;
export const LN2_LOW = -1.7239444525614835e-13;

const EXPONENT_BIAS = 1023;
const bits = new DataView(new ArrayBuffer(8));

/** The whole part of log₂ `x`, for a positive, finite `x`. */
export function exponentOf(x: number): number {
  bits.setFloat64(0, x);
  const biased = bits.getUint16(0) >> 4;
  const isSubnormal = biased === 0;
  return isSubnormal ? exponentOf(x * powerOfTwo(64)) - 64 : biased - EXPONENT_BIAS;
}

/** `x` times 2 to the `exponent`. It takes two steps, since that power may not fit a double. */
export function timesPowerOfTwo(x: number, exponent: number): number {
  const half = exponent >> 1;
  return x * powerOfTwo(half) * powerOfTwo(exponent - half);
}

function powerOfTwo(exponent: number): number {
  bits.setUint32(0, (exponent + EXPONENT_BIAS) << 20);
  bits.setUint32(4, 0);
  return bits.getFloat64(0);
}
