import { createRandom, fixed } from 'tickstream/math';

/**
 * Pairs of factors, as a game scales a position or a speed: one within ±2^n, where n is anything
 * from 0 to 24, and one within ±64. About a quarter of the raw products are too wide for a double.
 */
export function createFactors(count) {
  const random = createRandom(1);
  const within = (size) => random.fixed(fixed.from(-size), fixed.from(size));
  return {
    left: Float64Array.from({ length: count }, () => within(2 ** random.int(0, 24))),
    right: Float64Array.from({ length: count }, () => within(64)),
  };
}

// Each contender has a loop of its own, so that neither call site sees the other's function.

export function fixedProducts({ left, right }) {
  const products = new Float64Array(left.length);
  return () => {
    for (let i = 0; i < products.length; i++) products[i] = fixed.mul(left[i], right[i]);
    return products;
  };
}

export function bigIntProducts({ left, right }) {
  const products = new Float64Array(left.length);
  return () => {
    for (let i = 0; i < products.length; i++) {
      products[i] = Number((BigInt(left[i]) * BigInt(right[i])) >> 16n);
    }
    return products;
  };
}
