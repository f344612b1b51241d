import fc from 'fast-check';
import { fixed, type FixedVec3, fixedVec3 } from 'tickstream/math';
import { expect, it } from 'vitest';
import { anyFixed, bigRoot, inRange, outcome, RUNS } from './fixed-values';

const { ZERO } = fixedVec3;
const at = (x: number, y: number, z: number) => fixedVec3.from({ x, y, z });
const anyVector = fc.record({ x: anyFixed, y: anyFixed, z: anyFixed });
const [a, b] = [at(1, -2, 3.5), at(4, 5, -6)];

it('converts both ways', () => {
  expect(a).toEqual({ x: 65_536, y: -131_072, z: 229_376 });
  expect(fixedVec3.toVec3(a)).toEqual({ x: 1, y: -2, z: 3.5 });
});

it('adds, subtracts, scales and blends', () => {
  expect(fixedVec3.add(a, b)).toEqual(at(5, 3, -2.5));
  expect(fixedVec3.sub(a, b)).toEqual(at(-3, -7, 9.5));
  expect(fixedVec3.scale(a, fixed.from(-0.5))).toEqual(at(-0.5, 1, -1.75));
  expect(fixedVec3.scale(ZERO, fixed.MIN)).toEqual(ZERO);
  expect(fixedVec3.lerp(a, b, fixed.from(0.25))).toEqual(at(1.75, -0.25, 1.125));
});

it('takes dot and cross products', () => {
  expect(fixedVec3.dot(a, b)).toBe(fixed.from(-27));
  expect(fixedVec3.cross(a, b)).toEqual(at(-5.5, 20, 13));
});

it('measures lengths and distances as BigInt does', () => {
  const exact = (p: FixedVec3, q: FixedVec3) =>
    inRange(bigRoot(BigInt(p.x - q.x) ** 2n + BigInt(p.y - q.y) ** 2n + BigInt(p.z - q.z) ** 2n));
  fc.assert(
    fc.property(
      anyVector,
      anyVector,
      (p, q) =>
        outcome(() => fixedVec3.length(p)) === exact(p, ZERO) &&
        outcome(() => fixedVec3.distance(p, q)) === exact(p, q),
    ),
    RUNS,
  );
});

it('tells a whole length from one just short of it', () => {
  expect(fixedVec3.length(at(2e8, -3e8, 6e8))).toBe(fixed.from(7e8));
  // The raw square is (2^45 + 1)^2 - 1.
  expect(fixedVec3.length(at(2 ** 29, 2 ** 7, 0))).toBe(2 ** 45);
});

it('normalizes the shortest and the longest vectors alike, and leaves zero alone', () => {
  for (const size of [2 ** -16, 1, 2 ** 31]) {
    const diagonal = fixedVec3.normalize(at(size, -size, size));
    expect(diagonal).toEqual({ x: 37_837, y: -37_837, z: 37_837 });
    expect(fixedVec3.normalize(at(0, -size, 0))).toEqual(at(0, -1, 0));
  }
  expect(fixedVec3.normalize(at(0, 0, 0))).toEqual(ZERO);
});

it('names the call that overflowed', () => {
  const far = at(2 ** 31, 2 ** 31, 0);
  expect(() => fixedVec3.add(far, far)).toThrow('fixedVec3.add: overflow');
  expect(() => fixedVec3.scale(far, fixed.PI)).toThrow('fixedVec3.scale: overflow');
  expect(() => fixedVec3.dot(far, at(2, -2, 0))).toThrow('fixedVec3.dot: overflow');
  expect(() => fixedVec3.cross(far, far)).toThrow('fixedVec3.cross: overflow');
});

it('refuses what is not a vector', () => {
  expect(() => fixedVec3.from({ x: 1, y: 2 } as never)).toThrow(
    'fixedVec3.from: z must be a number within ±2^31, got undefined',
  );
  expect(() => fixedVec3.from(null as never)).toThrow('the vector must be an object, got null');
});
