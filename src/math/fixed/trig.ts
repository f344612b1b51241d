// `Math.sin` and the like differ between engines, but the language defines +, -, *, / and the
// square root to the last bit. So the functions here sum a series in doubles, and round once at the
// end.

import { checked, type Fixed, ONE, ZERO } from './representation';

/** The nearest value to π. */
export const PI = 205_887 as Fixed;
/** The nearest value to 2π, which is 2⁻¹⁶ more than twice {@link PI}. */
export const TAU = 411_775 as Fixed;

/** The sine of an angle in radians, within 10⁻⁵ at any angle. `sin(-a)` is exactly `-sin(a)`. */
export function sin(angle: Fixed): Fixed {
  const size = sinOfHalfTurns(Math.abs(angle) / ONE / Math.PI);
  return checked('fixed.sin', Math.sign(angle) * Math.round(size * ONE));
}

/** The cosine of an angle in radians, within 10⁻⁵ at any angle. `cos(-a)` is exactly `cos(a)`. */
export function cos(angle: Fixed): Fixed {
  const size = sinOfHalfTurns(Math.abs(angle) / ONE / Math.PI + 0.5);
  return checked('fixed.cos', Math.round(size * ONE));
}

/**
 * The angle from the x axis to (x, y), from `-PI` to `PI`, within 10⁻⁵. Mirroring a point in the x
 * axis negates its angle exactly. The angle of (0, 0) is 0.
 */
export function atan2(y: Fixed, x: Fixed): Fixed {
  if (x === 0 && y === 0) return ZERO;
  const rise = Math.abs(y);
  const run = Math.abs(x);
  const acute = rise <= run ? arctangent(rise / run) : Math.PI / 2 - arctangent(run / rise);
  const size = Math.round((x < 0 ? Math.PI - acute : acute) * ONE);
  return checked('fixed.atan2', y < 0 ? -size : size);
}

/** The sine of `halfTurns * π`, by Taylor's series around the nearest zero. */
function sinOfHalfTurns(halfTurns: number): number {
  const zero = Math.round(halfTurns);
  const x = (halfTurns - zero) * Math.PI;
  const s = x * x;
  const tail = 1 / 362_880 - s * (1 / 39_916_800 - s / 6_227_020_800);
  const sine = x * (1 - s * (1 / 6 - s * (1 / 120 - s * (1 / 5040 - s * tail))));
  return zero & 1 ? -sine : sine;
}

/**
 * The arctangent of a slope from 0 to 1. The series is summed for half the angle, where it
 * converges quickly.
 */
function arctangent(slope: number): number {
  const x = slope / (1 + Math.sqrt(1 + slope * slope));
  const s = x * x;
  let sum = 0;
  for (let power = 17; power > 0; power -= 2) sum = 1 / power - s * sum;
  return 2 * x * sum;
}
