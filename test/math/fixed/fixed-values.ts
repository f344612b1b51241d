import fc from 'fast-check';
import { fixed } from 'tickstream/math';

export const RUNS = { seed: 1, numRuns: 2000 };

/** Raw values around zero, one, the points where operands are split, and the end of the range. */
export const edges = [0, 16, 24, 26, 31, 32, 37, 46, 47]
  .flatMap((bits) => [2 ** bits - 1, 2 ** bits, 2 ** bits + 1])
  .filter((raw) => raw <= fixed.MAX)
  .flatMap((raw) => [fixed.fromRaw(raw), fixed.fromRaw(-raw)]);

/** Values of every magnitude up to `2 ** bits` raw, each magnitude as likely as another. */
export const upTo = (bits: number) =>
  fc
    .noBias(fc.integer({ min: 0, max: bits }))
    .chain((size) => fc.noBias(fc.integer({ min: -(2 ** size), max: 2 ** size })))
    .map(fixed.fromRaw);

export const anyFixed = fc.oneof({ arbitrary: upTo(47), weight: 4 }, fc.constantFrom(...edges));

/** What an operation should give, from its exact raw result. */
export const inRange = (raw: bigint) =>
  raw > 2n ** 47n || raw < -(2n ** 47n) ? 'overflow' : Number(raw);

export function outcome<T>(operation: () => T) {
  try {
    return operation();
  } catch (error) {
    if (error instanceof RangeError && error.message.includes('overflow')) return 'overflow';
    throw error;
  }
}

/** The whole square root, by Newton's method. */
export function bigRoot(square: bigint) {
  let root = square;
  while (root * root > square) root = (root + square / root) / 2n;
  return root;
}
