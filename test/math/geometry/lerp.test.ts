import fc from 'fast-check';
import { lerp } from 'tickstream/math';
import { expect, it } from 'vitest';

const number = fc.double({ min: -1e9, max: 1e9, noNaN: true });
const alpha = fc.double({ min: 0, max: 1, noNaN: true });

it('blends, and extrapolates', () => {
  expect([0.25, 2, -1].map((amount) => lerp(10, 20, amount))).toEqual([12.5, 30, 0]);
});

it('is exact at both ends and between equal values', () => {
  fc.assert(
    fc.property(number, number, alpha, (from, to, amount) => {
      return lerp(from, to, 0) === from && lerp(from, to, 1) === to && lerp(to, to, amount) === to;
    }),
    { seed: 1 },
  );
});
