import { type DoubleDouble, sumError } from './arithmetic';

/** An angle as whole quarter turns, and a remainder in radians from about -π/4 to π/4. */
export interface ReducedAngle extends DoubleDouble {
  /** Only the last two bits count. */
  readonly quarterTurns: number;
}

/** π/2 in four parts. The first three have 33 bits, so their products with 20 bits are exact. */
const HALF_PI_1 = 1.5707963267341256;
const HALF_PI_2 = 6.077100506303966e-11;
const HALF_PI_3 = 2.0222662487111665e-21;
const HALF_PI_4 = 8.4784276603689e-32;

/** 2²⁰. From here on, an angle may have too many quarter turns for those parts. */
const LARGE_ANGLE_RADIANS = 1_048_576;
/** Enough of π/2 for the largest double's remainder to keep its precision. */
const FRACTION_BITS = 1200n;
const TWO_TO_THE_48 = 281_474_976_710_656;

let longHalfPi: bigint | undefined;

/** Takes the whole quarter turns out of a finite angle of 0 or more (Cody and Waite's method). */
export function reduceAngle(angle: number): ReducedAngle {
  if (angle >= LARGE_ANGLE_RADIANS) return reduceLargeAngle(angle);
  const quarterTurns = Math.round(angle / HALF_PI_1);
  const first = angle - quarterTurns * HALF_PI_1;
  const second = -quarterTurns * HALF_PI_2;
  const third = -quarterTurns * HALF_PI_3;
  const rough = first + second + third;
  const error =
    sumError(first, second) + sumError(first + second, third) - quarterTurns * HALF_PI_4;
  return { quarterTurns, high: rough + error, low: sumError(rough, error) };
}

/** The same in long fixed point, which is slower but holds for any double. */
function reduceLargeAngle(angle: number): ReducedAngle {
  // Machin's formula.
  longHalfPi ??= 8n * arccotangent(5n) - 2n * arccotangent(239n);
  const whole = Math.floor(angle);
  const fraction = BigInt((angle - whole) * TWO_TO_THE_48);
  const exact = ((BigInt(whole) << 48n) + fraction) << (FRACTION_BITS - 48n);
  const quarterTurns = (exact + longHalfPi / 2n) / longHalfPi;
  const remainder = exact - quarterTurns * longHalfPi;

  // Three digits of 48 bits each convert to numbers exactly.
  const digits = (remainder < 0n ? -remainder : remainder) >> (FRACTION_BITS - 144n);
  let unit = remainder < 0n ? -1 : 1;
  let high = 0;
  let low = 0;
  for (const shift of [96n, 48n, 0n]) {
    unit /= TWO_TO_THE_48;
    const part = Number(BigInt.asUintN(48, digits >> shift)) * unit;
    low += sumError(high, part);
    high += part;
  }
  return { quarterTurns: Number(quarterTurns & 3n), high, low };
}

/** The arctangent of `1 / n`, in long fixed point. */
function arccotangent(n: bigint): bigint {
  let sum = 0n;
  let power = (1n << FRACTION_BITS) / n;
  for (let divisor = 1n; power !== 0n; divisor += 2n) {
    sum += power / divisor;
    power /= -n * n;
  }
  return sum;
}
