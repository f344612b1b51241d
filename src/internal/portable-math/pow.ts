import { productError } from './arithmetic';
import { preciseExp } from './exp';
import { preciseLog } from './log';

/**
 * `base` to the power of `exponent`: `Math.pow` and `**`, with the same bits in every engine.
 *
 * @example
 * const price = Math.round(100 * pow(1.15, level));
 */
export function pow(base: number, exponent: number): number {
  if (exponent === 0) return 1;
  if (Number.isNaN(base) || Number.isNaN(exponent)) return NaN;
  const hasFraction = Math.floor(exponent) !== exponent;
  if (hasFraction && base < 0 && base !== -Infinity) return NaN;

  const size = powerOfSize(Math.abs(base), exponent);
  const isOdd = Math.abs(exponent % 2) === 1;
  return isOdd && (base < 0 || Object.is(base, -0)) ? -size : size;
}

/** A power of a base of 0 or more, for an exponent other than 0. */
function powerOfSize(base: number, exponent: number): number {
  if (base === 1) return Number.isFinite(exponent) ? 1 : NaN;
  if (base === 0 || base === Infinity) return exponent > 0 ? base : 1 / base;
  if (exponent === 2) return base * base;
  if (exponent === 0.5) return Math.sqrt(base);
  const { high, low } = preciseLog(base);
  return preciseExp(exponent * high, productError(exponent, high) + exponent * low);
}
