import fc from 'fast-check';
import { createRandom, fixed, restoreRandom } from 'tickstream/math';
import { expect, it } from 'vitest';

const times = <T>(length: number, draw: () => T) => Array.from({ length }, draw);

/** PCG32 as it is defined, in 64-bit integers. */
function bigPcg32(seed: number, stream: number) {
  let position = 0n;
  const next = () => {
    const old = position;
    position = BigInt.asUintN(64, old * 6_364_136_223_846_793_005n + 2n * BigInt(stream) + 1n);
    const word = BigInt.asUintN(32, ((old >> 18n) ^ old) >> 27n);
    return Number(BigInt.asUintN(32, ((word << 32n) | word) >> (old >> 59n)));
  };
  next();
  position += BigInt(seed);
  next();
  return next;
}

// From the expected output of Melissa O'Neill's pcg-c (github.com/imneme/pcg-c, MIT or Apache-2.0).
it('matches the reference implementation', () => {
  const random = createRandom(42, 54);
  expect(times(6, () => random.uint32())).toEqual([
    0xa15c02b7, 0x7b47f409, 0xba1d3330, 0x83d2f293, 0xbfa4784b, 0xcbed606e,
  ]);
  expect(times(65, () => (random.int(0, 1) ? 'H' : 'T')).join('')).toMatch(/^HHTTTHTHHHTHTTTH/);
  expect(times(10, () => random.int(1, 6))).toEqual([3, 4, 1, 1, 2, 2, 3, 2, 4, 3]);
});

it('agrees with 64-bit arithmetic for any seed and stream', () => {
  fc.assert(
    fc.property(fc.maxSafeNat(), fc.maxSafeNat(), (seed, stream) => {
      const random = createRandom(seed, stream);
      expect(times(50, () => random.uint32())).toEqual(times(50, bigPcg32(seed, stream)));
    }),
    { seed: 1 },
  );
});

it('takes stream 0 by default, and makes a float or a fixed value from one draw', () => {
  const [random, next] = [createRandom(7), bigPcg32(7, 0)];
  expect([random.float(), random.fixed()]).toEqual([next() / 2 ** 32, next() % 65_536]);
});

it('goes on unchanged from a state that was saved and loaded', () => {
  const random = createRandom(1);
  random.float();
  const saved = random.state;
  const text = JSON.stringify(saved);
  const sequel = times(20, () => random.uint32());

  for (const restored of [restoreRandom(saved), restoreRandom(JSON.parse(text))]) {
    expect(times(20, () => restored.uint32())).toEqual(sequel);
    expect(restored.state).toEqual(random.state);
  }
  expect(JSON.stringify(saved)).toBe(text);
});

it('includes both ends of an integer range, and only the lower end of a fixed one', () => {
  const random = createRandom(2);
  const seen = (draw: () => number) => [...new Set(times(100, draw))].sort((a, b) => a - b);
  expect(seen(() => random.int(-1, 1))).toEqual([-1, 0, 1]);
  expect(seen(() => random.int(5, 5))).toEqual([5]);
  expect(seen(() => random.fixed(fixed.fromRaw(-1), fixed.fromRaw(2)))).toEqual([-1, 0, 1]);
  expect(seen(() => random.fixed(fixed.ONE, fixed.ONE))).toEqual([fixed.ONE]);
});

// A bare remainder would put half of the draws into the lowest third of these ranges.
it.each([2 ** 30, 2 ** 51])('has no bias in a range of three times %d', (third) => {
  const random = createRandom(3);
  const thirds = times(6000, () => Math.floor(random.int(0, 3 * third - 1) / third));
  for (const part of [0, 1, 2]) {
    expect(thirds.filter((index) => index === part).length / 6000).toBeCloseTo(1 / 3, 1);
  }
});

it('draws from the widest ranges', () => {
  const [random, next] = [createRandom(4), bigPcg32(4, 0)];
  const wide = () => (next() >>> 11) * 2 ** 32 + next();
  expect(random.int(0, 2 ** 32 - 1)).toBe(next());
  expect(random.int(0, Number.MAX_SAFE_INTEGER)).toBe(wide());
  expect(random.fixed(fixed.MIN, fixed.MAX)).toBe(fixed.MIN + (wide() % 2 ** 48));
});

it.each([
  [() => createRandom(-1), 'createRandom: seed must be a whole number from 0 to 2^53 - 1, got -1'],
  [() => createRandom(2 ** 53), 'seed must be a whole number from 0 to 2^53 - 1'],
  [() => createRandom(1, 0.5), 'stream must be a whole number from 0 to 2^53 - 1, got 0.5'],
  [() => createRandom(1).int(0.5, 2), 'random.int: min must be a whole number, got 0.5'],
  [() => createRandom(1).int(3, 2), 'random.int: max must be a whole number from min (3) to'],
  [() => createRandom(1).int(-1, 2 ** 53 - 1), 'from min (-1) to min + 2^53 - 1'],
  [() => createRandom(1).fixed(0.5 as never), 'min must be a Fixed (see fixed.from), got 0.5'],
  [() => createRandom(1).fixed(fixed.from(2)), 'random.fixed: max must be at least min (2), got 1'],
  [() => restoreRandom(42 as never), 'state must be the array that random.state gave, got 42'],
  [() => restoreRandom([1, 2, 3] as never), 'restoreRandom: state.length must be 4, got 3'],
  [
    () => restoreRandom([1, -2, 3, 5]),
    'state[1] must be a whole number from 0 to 2^32 - 1, got -2',
  ],
  [() => restoreRandom([0, 0, 0, 0]), 'state[3] must be odd, as in every random.state, got 0'],
])('refuses bad input (%#)', (call, message) => {
  expect(call).toThrow(message);
});
