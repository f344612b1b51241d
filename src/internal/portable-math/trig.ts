import { polynomial } from './arithmetic';
import { reduceAngle, type ReducedAngle } from './reduce-angle';

/** The sine's series from x³ on, and the cosine's from x⁴ on, in powers of x². */
const SINE_SERIES = [
  -1 / 6,
  1 / 120,
  -1 / 5040,
  1 / 362_880,
  -1 / 39_916_800,
  1 / 6_227_020_800,
  -1 / 1_307_674_368_000,
  1 / 355_687_428_096_000,
];
const COSINE_SERIES = [
  1 / 24,
  -1 / 720,
  1 / 40_320,
  -1 / 3_628_800,
  1 / 479_001_600,
  -1 / 87_178_291_200,
  1 / 20_922_789_888_000,
];

/**
 * The sine of an angle in radians: `Math.sin`, with the same bits in every engine.
 *
 * @example
 * ship.y += sin(ship.heading) * speed * deltaSeconds;
 */
export function sin(angle: number): number {
  if (angle === 0) return angle;
  if (!Number.isFinite(angle)) return NaN;
  return Math.sign(angle) * sineAfter(reduceAngle(Math.abs(angle)), 0);
}

/** The cosine of an angle in radians: `Math.cos`, with the same bits in every engine. */
export function cos(angle: number): number {
  if (!Number.isFinite(angle)) return NaN;
  return sineAfter(reduceAngle(Math.abs(angle)), 1);
}

/** The tangent of an angle in radians: `Math.tan`, with the same bits in every engine. */
export function tan(angle: number): number {
  if (angle === 0) return angle;
  if (!Number.isFinite(angle)) return NaN;
  const reduced = reduceAngle(Math.abs(angle));
  return (Math.sign(angle) * sineAfter(reduced, 0)) / sineAfter(reduced, 1);
}

/** The sine of an angle after some more quarter turns. One more gives the angle's cosine. */
function sineAfter({ quarterTurns, high, low }: ReducedAngle, moreQuarterTurns: number): number {
  const quadrant = quarterTurns + moreQuarterTurns;
  const value = quadrant & 1 ? smallCosine(high, low) : smallSine(high, low);
  return quadrant & 2 ? -value : value;
}

function smallSine(high: number, low: number): number {
  const square = high * high;
  return high + (high * square * polynomial(square, SINE_SERIES) + low * (1 - square / 2));
}

function smallCosine(high: number, low: number): number {
  const square = high * high;
  const head = 1 - square / 2;
  const headError = 1 - head - square / 2;
  return head + (headError + (square * square * polynomial(square, COSINE_SERIES) - high * low));
}
