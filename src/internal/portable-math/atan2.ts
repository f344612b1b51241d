import { polynomial, sumError } from './arithmetic';

/** The arctangents of 0, 1/4, 1/2, 3/4 and 1, and what rounding dropped from each. */
const KNOWN_ANGLES = [
  0, 0.24497866312686414, 0.4636476090008061, 0.6435011087932844, 0.7853981633974483,
];
const KNOWN_ANGLE_ERRORS = [
  0, 1.0698755618734451e-17, 2.2698777452961687e-17, 1.5834785051444286e-17, 3.061616997868383e-17,
];
/** What rounding dropped from `Math.PI`. */
const PI_ERROR = 1.2246467991473532e-16;

/** The arctangent's series from x³ on, in powers of x². */
const SERIES = [
  -1 / 3,
  1 / 5,
  -1 / 7,
  1 / 9,
  -1 / 11,
  1 / 13,
  -1 / 15,
  1 / 17,
  -1 / 19,
  1 / 21,
  -1 / 23,
  1 / 25,
  -1 / 27,
];

/**
 * The angle from the x axis to (x, y), from -π to π: `Math.atan2`, with the same bits in every
 * engine.
 *
 * @example
 * turret.heading = atan2(target.y - turret.y, target.x - turret.x);
 */
export function atan2(y: number, x: number): number {
  const rise = Math.abs(y);
  const run = Math.abs(x);
  if (Number.isNaN(rise + run)) return NaN;

  // The slope is taken from the nearest axis, so it is at most 1. Two infinities make a diagonal.
  const isSteep = rise > run;
  const slope = rise === run ? Math.sign(rise) : isSteep ? run / rise : rise / run;
  const index = Math.floor(slope * 4);
  const knownSlope = index / 4;
  const rest = (slope - knownSlope) / (1 + slope * knownSlope);
  const square = rest * rest;
  const restAngle =
    rest + (rest * square * polynomial(square, SERIES) + KNOWN_ANGLE_ERRORS[index]!);

  const axisHalfTurns = isSteep ? 0.5 : isNegative(x) ? 1 : 0;
  const direction = isSteep === isNegative(x) ? 1 : -1;
  const axis = axisHalfTurns * Math.PI;
  const known = direction * KNOWN_ANGLES[index]!;
  const error = sumError(axis, known) + axisHalfTurns * PI_ERROR;
  const angle = axis + known + (error + direction * restAngle);
  return isNegative(y) ? -angle : angle;
}

function isNegative(x: number): boolean {
  return x < 0 || Object.is(x, -0);
}
