import fc from 'fast-check';
import { type Fixed, fixed } from 'tickstream/math';
import { expect, it } from 'vitest';
import { anyFixed, edges, RUNS } from './fixed-values';

const { atan2, cos, sin, from, fromRaw, neg, toNumber, MAX, MIN, ONE, PI, TAU, ZERO } = fixed;
const BOUND = 1e-5;

const waveError = (angle: Fixed) =>
  Math.max(
    Math.abs(toNumber(sin(angle)) - Math.sin(toNumber(angle))),
    Math.abs(toNumber(cos(angle)) - Math.cos(toNumber(angle))),
  );

it.each([
  ['first', ZERO],
  ['last', MAX - TAU],
])('keeps sin and cos within the bound all through the %s turn of the range', (_, start) => {
  let worst = 0;
  for (let raw = 0; raw <= TAU; raw += 5) worst = Math.max(worst, waveError(fromRaw(start + raw)));
  expect(worst).toBeLessThan(BOUND);
});

it('keeps sin and cos within the bound, and symmetric, at any angle', () => {
  fc.assert(
    fc.property(
      anyFixed,
      (a) => waveError(a) < BOUND && Object.is(sin(neg(a)), neg(sin(a))) && cos(neg(a)) === cos(a),
    ),
    RUNS,
  );
});

it('keeps atan2 within the bound, and symmetric, at any point', () => {
  const holds = (y: Fixed, x: Fixed) =>
    Math.abs(toNumber(atan2(y, x)) - Math.atan2(y, x)) < BOUND &&
    (y === 0 || Object.is(atan2(neg(y), x), neg(atan2(y, x))));
  fc.assert(fc.property(anyFixed, anyFixed, holds), RUNS);
  expect(edges.flatMap((y) => edges.filter((x) => !holds(y, x)).map((x) => [y, x]))).toEqual([]);
});

it('is exact on the axes', () => {
  const quarter = from(Math.PI / 2);
  expect([PI, TAU]).toEqual([from(Math.PI), from(2 * Math.PI)]);
  expect([ZERO, quarter, PI, TAU].map(sin)).toEqual([0, ONE, 0, 0]);
  expect([ZERO, quarter, PI, TAU].map(cos)).toEqual([ONE, 0, neg(ONE), ONE]);
  expect([MAX, ZERO, MIN].map((x) => atan2(ZERO, x))).toEqual([0, 0, PI]);
  expect([MAX, MIN].map((y) => atan2(y, ZERO))).toEqual([quarter, neg(quarter)]);
});

// A change to any of these bits would break every saved replay.
it('gives the same bits as ever', () => {
  expect([sin(ONE), cos(ONE), sin(MAX), cos(MAX), atan2(from(3), from(-4))]).toEqual([
    55_147, 35_409, -63_656, 15_586, 163_715,
  ]);

  let digest = 0;
  for (let i = -20_000; i < 20_000; i++) {
    const a = fromRaw(i * i * i * 17);
    for (const raw of [sin(a), cos(a), atan2(fromRaw(i), fromRaw(7919))]) {
      digest = (Math.imul(digest, 31) + raw) | 0;
    }
  }
  expect(digest).toBe(1_634_604_823);
});
