import { type DoubleDouble, polynomial, productError, sumError } from './arithmetic';
import { exponentOf, LN2_HIGH, LN2_LOW, timesPowerOfTwo } from './binary';

/** The series of artanh from x⁵ on, in powers of x². */
const SERIES = [
  1 / 5,
  1 / 7,
  1 / 9,
  1 / 11,
  1 / 13,
  1 / 15,
  1 / 17,
  1 / 19,
  1 / 21,
  1 / 23,
  1 / 25,
];

/** The natural logarithm: `Math.log`, with the same bits in every engine. */
export function log(x: number): number {
  if (x > 0) return x === Infinity ? x : preciseLog(x).high;
  return x === 0 ? -Infinity : NaN;
}

/** The logarithm of a positive, finite number, with the extra bits that `pow` needs. */
export function preciseLog(x: number): DoubleDouble {
  let doublings = exponentOf(x);
  let mantissa = timesPowerOfTwo(x, -doublings);
  if (mantissa > Math.SQRT2) {
    mantissa /= 2;
    doublings++;
  }

  // log m = 2 artanh z, where z = (m - 1) / (m + 1).
  const above = mantissa - 1;
  const below = mantissa + 1;
  const z = above / below;
  const zError = (above - z * below - productError(z, below) - z * sumError(mantissa, 1)) / below;

  // The first two terms, z and z³ / 3, are large enough for their rounding to count.
  const square = z * z;
  const cube = square * z;
  const cubeError = productError(square, z) + productError(z, z) * z;
  const third = cube / 3;
  const thirdError = (cube - third * 3 - productError(third, 3) + cubeError) / 3;
  const errors = sumError(z, third) + thirdError + zError / (1 - square);
  const tail = 2 * (cube * square * polynomial(square, SERIES) + errors);

  const whole = doublings * LN2_HIGH;
  const head = 2 * (z + third);
  const rough = whole + head;
  const correction = sumError(whole, head) + doublings * LN2_LOW + tail;
  return { high: rough + correction, low: sumError(rough, correction) };
}
