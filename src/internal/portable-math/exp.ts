import { polynomial, sumError } from './arithmetic';
import { LN2_HIGH, LN2_LOW, timesPowerOfTwo } from './binary';

/** Beyond this power of e, either way, the result is certainly infinite or 0. */
const MAX_POWER = 750;

/** The exponential's series from x² on. */
const SERIES = [
  1 / 2,
  1 / 6,
  1 / 24,
  1 / 120,
  1 / 720,
  1 / 5040,
  1 / 40_320,
  1 / 362_880,
  1 / 3_628_800,
  1 / 39_916_800,
  1 / 479_001_600,
  1 / 6_227_020_800,
  1 / 87_178_291_200,
];

/**
 * e to the power of `x`: `Math.exp`, with the same bits in every engine.
 *
 * @example
 * ball.speed *= exp(-drag * deltaSeconds);
 */
export function exp(x: number): number {
  return preciseExp(x, 0);
}

/** e to the power of `high + low`. If `high` alone is out of range, `low` is not read. */
export function preciseExp(high: number, low: number): number {
  if (Number.isNaN(high)) return NaN;
  if (Math.abs(high) > MAX_POWER) return high > 0 ? Infinity : 0;

  const doublings = Math.round(high / LN2_HIGH);
  const rough = high - doublings * LN2_HIGH;
  const correction = low - doublings * LN2_LOW;
  const rest = rough + correction;
  const tail = rest * rest * polynomial(rest, SERIES) + sumError(rough, correction) * (1 + rest);
  return timesPowerOfTwo(1 + rest + (sumError(1, rest) + tail), doublings);
}
