import fc from 'fast-check';
import { type Fixed, fixed } from 'tickstream/math';
import { describe, expect, expectTypeOf, it } from 'vitest';
import { anyFixed, bigRoot, edges, inRange, outcome, RUNS, upTo } from './fixed-values';

const { from, fromRaw, toNumber, MAX, MIN, ONE, ZERO } = fixed;

describe.each([
  ['add', fixed.add, (a: bigint, b: bigint) => a + b],
  ['sub', fixed.sub, (a: bigint, b: bigint) => a - b],
  ['mul', fixed.mul, (a: bigint, b: bigint) => (a * b) >> 16n],
  ['div', fixed.div, (a: bigint, b: bigint) => (a << 16n) / b],
] as const)('%s', (name, operation, exact) => {
  const agrees = (a: Fixed, b: Fixed) =>
    (name === 'div' && b === 0) ||
    Object.is(
      outcome(() => operation(a, b)),
      inRange(exact(BigInt(a), BigInt(b))),
    );

  it('agrees with BigInt', () => {
    fc.assert(fc.property(anyFixed, anyFixed, agrees), RUNS);
  });

  it('agrees with BigInt on every pair of edges', () => {
    const pairs = edges.flatMap((a) => edges.map((b) => [a, b] as const));
    expect(pairs.filter(([a, b]) => !agrees(a, b))).toEqual([]);
  });
});

it('floors a product and truncates a quotient', () => {
  expect([3, -3].map((raw) => fixed.mul(fromRaw(raw), from(0.5)))).toEqual([1, -2]);
  expect([3, -3].map((raw) => fixed.div(fromRaw(raw), from(2)))).toEqual([1, -1]);
});

it('floors a product that a double would round to a whole number, from either side', () => {
  const [below, above] = [fromRaw(2 ** 31 - 1), fromRaw(2 ** 31 + 1)];
  expect(fixed.mul(below, above)).toBe(2 ** 46 - 1);
  expect(fixed.mul(below, fixed.neg(above))).toBe(-(2 ** 46));
  expect(fixed.mul(above, above)).toBe(2 ** 46 + 2 ** 16);
});

it('truncates a quotient that a double would round up to a whole number', () => {
  // 2^16 times the dividend is one less than a multiple of the divisor.
  expect(fixed.div(fromRaw(70_368_811_286_544), fromRaw(1_048_577))).toBe(4_398_046_511_104);
});

it('takes square roots as BigInt does', () => {
  const agrees = (a: Fixed) => Object.is(fixed.sqrt(a), Number(bigRoot(BigInt(a) << 16n)));
  fc.assert(fc.property(anyFixed.map(fixed.abs), agrees), RUNS);
  expect(edges.map(fixed.abs).filter((a) => !agrees(a))).toEqual([]);
});

it('floors a root that a double would round up to a whole number', () => {
  // 2^16 times this is (2^31 + 1)^2 - 1.
  expect(fixed.sqrt(fromRaw(2 ** 46 + 2 ** 16))).toBe(2 ** 31);
});

it('blends as BigInt does, even between ends whose difference is out of range', () => {
  fc.assert(
    fc.property(anyFixed, anyFixed, upTo(20), (a, b, t) =>
      Object.is(
        outcome(() => fixed.lerp(a, b, t)),
        inRange(BigInt(a) + ((BigInt(b - a) * BigInt(t)) >> 16n)),
      ),
    ),
    RUNS,
  );
  expect([0, 0.5, 1].map((t) => fixed.lerp(MIN, MAX, from(t)))).toEqual([MIN, 0, MAX]);
});

it('converts to the nearest value, and back exactly', () => {
  expect([1.5, 0.1, 2 ** -17, -(2 ** -17)].map(from)).toEqual([98_304, 6554, 1, -1]);
  expect([MIN, ZERO, ONE, MAX].map(toNumber)).toEqual([-(2 ** 31), 0, 1, 2 ** 31]);
  fc.assert(
    fc.property(anyFixed, (a) => from(toNumber(a)) === a),
    RUNS,
  );
});

it('negates, compares and floors', () => {
  const [low, high] = [from(-1.5), from(2.5)];
  expect([fixed.neg(MIN), fixed.abs(MIN), fixed.abs(high)]).toEqual([MAX, MAX, high]);
  expect([fixed.min(high, low), fixed.max(low, high)]).toEqual([low, high]);
  expect([MIN, ONE, MAX].map((a) => fixed.clamp(a, low, high))).toEqual([low, ONE, high]);
  expect([low, high, MAX].map(fixed.floor)).toEqual([from(-2), from(2), MAX]);
});

it('never gives -0', () => {
  const zeros = [from(-0), from(-1e-9), fromRaw(-0), fixed.neg(ZERO), fixed.mul(ZERO, MIN)];
  expect([...zeros, fixed.div(fromRaw(-1), MAX)]).toEqual([0, 0, 0, 0, 0, 0]);
});

it.each([
  [() => from(NaN), 'fixed.from: value must be a number within ±2^31, got NaN'],
  [() => from(3e9), 'fixed.from: value must be a number within ±2^31, got 3000000000'],
  [() => from('1' as never), 'fixed.from: value must be a number within ±2^31, got "1"'],
  [() => fromRaw(0.5), 'fixed.fromRaw: raw must be a whole number within ±2^47, got 0.5'],
  [() => fromRaw(MAX + 1), 'raw must be a whole number within ±2^47, got 140737488355329'],
  [
    () => fixed.add(MAX, ONE),
    'fixed.add: overflow: the result must be within ±2^31, got 2147483649',
  ],
  [() => fixed.div(from(2.5), ZERO), 'fixed.div: cannot divide 2.5 by zero'],
  [() => fixed.sqrt(from(-4)), 'fixed.sqrt: the operand must be 0 or more, got -4'],
  [() => fixed.clamp(ZERO, ONE, ZERO), 'fixed.clamp: high must be at least low (1), got 0'],
  [() => fixed.mul(ONE, undefined as never), 'fixed.mul: an operand is not a Fixed'],
])('refuses bad input (%#)', (call, message) => {
  expect(call).toThrow(message);
});

it('has a type that an ordinary number does not fit', () => {
  expectTypeOf<number>().not.toExtend<Fixed>();
  expectTypeOf<Fixed>().toExtend<number>();
});
