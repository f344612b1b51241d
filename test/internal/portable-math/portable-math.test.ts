import { readdirSync, readFileSync } from 'node:fs';
import { axisAngle, cos, hypot, pow, rotationAround, sin } from 'tickstream/math';
import { describe, expect, it } from 'vitest';
import { describeInBrowser, evaluateInChromium } from '../../support/browser';
import { describeInFirefox, evaluateInFirefox } from '../../support/firefox';
import hashResults, { FUNCTIONS, NAMES, samplesOf } from './samples';

const SAMPLES = new URL('samples.ts', import.meta.url);
/** Replays and saved matches depend on these bits, so the hashes must never be rewritten. */
const HASHES = {
  sin: 922525771,
  cos: 909583969,
  tan: 2016205168,
  atan2: 3337834217,
  exp: 1703307394,
  log: 2842387424,
  pow: 975783004,
  hypot: 3725003940,
  rotationAround: 1146944020,
};

const SIZES = [0, Number.MIN_VALUE, 1e-300, 0.5, 1, 2, 3, 2.5, 709.7, 745.1, 2 ** 53, 1e300];
const EDGES = [...SIZES, Number.MAX_VALUE, Infinity, NaN].flatMap((size) => [size, -size]);

/** How many doubles apart two results are. Zeros, infinities and NaN must be the same. */
function ulpsBetween(actual: number, expected: number): number {
  if (Object.is(actual, expected)) return 0;
  if (expected === 0 || !Number.isFinite(actual - expected)) return Infinity;
  const [a, b] = new BigInt64Array(Float64Array.of(actual, expected).buffer);
  return Math.abs(Number(a! - b!));
}

describe.each(NAMES)('%s', (name) => {
  const ours: (...args: number[]) => number = FUNCTIONS[name];
  const engines: (...args: number[]) => number = Math[name];
  const maxUlps = name === 'tan' || name === 'hypot' ? 2 : 1;
  const isOff = (args: number[]) => ulpsBetween(ours(...args), engines(...args)) > maxUlps;

  it(`is within ${maxUlps} ulp of Math's`, () => {
    expect(samplesOf(name, 2000).filter(isOff)).toEqual([]);
  });

  it('treats zeros, infinities, NaN and the ends of the range as Math does', () => {
    const cases = EDGES.flatMap((a) => (engines.length === 1 ? [[a]] : EDGES.map((b) => [a, b])));
    expect(cases.filter(isOff)).toEqual([]);
  });
});

it('keeps its precision at the double that is nearest to a multiple of π/2', () => {
  expect(cos(6381956970095103 * 2 ** 797)).toBe(-4.687165924254628e-19);
  expect(sin(Math.PI)).toBe(1.2246467991473532e-16);
});

it('gives whole powers and lengths exactly', () => {
  for (let base = 2; base <= 200; base++) {
    for (let n = 1, power = base; Number.isSafeInteger(power); n++, power *= base) {
      expect(pow(base, n)).toBe(power);
    }
  }
  for (let n = -1074, power = Number.MIN_VALUE; n <= 1023; n++, power *= 2) {
    expect(pow(2, n)).toBe(power);
  }
  expect([hypot(), hypot(-2), hypot(3, 4), hypot(2, 3, 6)]).toEqual([0, 2, 5, 7]);
});

it("uses only those of the engine's functions that the language defines exactly", () => {
  const folder = new URL('../../../src/internal/portable-math/', import.meta.url);
  const code = readdirSync(folder)
    .map((file) => readFileSync(new URL(file, folder), 'utf8'))
    .join('')
    .replaceAll(/\/\*[^]*?\*\/|\/\/.*/g, '');
  expect(new Set(code.match(/(?<=Math\.)\w+|\*\*/g))).toEqual(
    new Set(['abs', 'floor', 'round', 'sign', 'sqrt', 'PI', 'SQRT2']),
  );
});

describe('rotationAround', () => {
  it('agrees with axisAngle', () => {
    for (let angle = -10; angle < 10; angle += 0.37) {
      const [x, y] = [angle % 3, 2 - angle];
      const expected = Object.values(axisAngle({ x, y, z: 1 }, angle));
      expect(Object.values(rotationAround({ x, y, z: 1 }, angle))).toEqual(
        expected.map((part) => expect.closeTo(part, 14)),
      );
    }
  });

  it('refuses an axis or angle that makes no rotation', () => {
    expect(() => rotationAround({ x: 0, y: 0, z: 0 }, 1)).toThrow(/^rotationAround: axis's length/);
    expect(() => rotationAround({ x: 1, y: 0, z: 0 }, NaN)).toThrow(/^rotationAround: angle/);
  });
});

it('gives the recorded bits in Node', () => {
  expect(hashResults()).toEqual(HASHES);
});

describeInBrowser('in Chromium', () => {
  it('gives the recorded bits', async () => {
    expect(await evaluateInChromium(SAMPLES)).toEqual(HASHES);
  });
});

describeInFirefox('in Firefox', () => {
  it('gives the recorded bits', async () => {
    expect(await evaluateInFirefox(SAMPLES)).toEqual(HASHES);
  });
});
