/**
 * Arithmetic on {@link Fixed} numbers, which gives the same bits in every engine.
 *
 * @module
 */
import { fail } from '../../internal/validate';
import { product, quotient, root } from './exact';
import { checked, type Fixed, MAX, ONE, toFixed } from './representation';

export { MAX, MIN, ONE, ZERO } from './representation';
export { atan2, cos, PI, sin, TAU } from './trig';

// ONE and MAX for `mul`. V8 folds a module's own constants, but loads an import at every use.
const SCALE = 0x1_0000;
const LIMIT = 0x8000_0000_0000;

/**
 * The nearest fixed-point value to a number. A tie goes away from zero, so `from(-n)` is
 * `neg(from(n))`.
 */
export function from(value: number): Fixed {
  return toFixed('fixed.from', 'value', value);
}

/** The value whose raw integer is `raw`, which is `raw / 65536`. */
export function fromRaw(raw: number): Fixed {
  if (!(Number.isInteger(raw) && Math.abs(raw) <= MAX)) {
    fail('fixed.fromRaw', 'raw', 'a whole number within ±2^47', raw);
  }
  return (raw + 0) as Fixed;
}

/** The same value as an ordinary number, exactly. */
export function toNumber(a: Fixed): number {
  return a / ONE;
}

/** `a + b`. */
export function add(a: Fixed, b: Fixed): Fixed {
  return checked('fixed.add', a + b);
}

/** `a - b`. */
export function sub(a: Fixed, b: Fixed): Fixed {
  return checked('fixed.sub', a - b);
}

/** `a * b`, rounded down. */
export function mul(a: Fixed, b: Fixed): Fixed {
  // Nearly every product is in range and has a fraction, which shows that its floor is exact.
  const rounded = (a * b) / SCALE;
  const whole = Math.floor(rounded);
  if (whole !== rounded && Math.abs(rounded) < LIMIT) return whole as Fixed;
  return checked('fixed.mul', product(a, b));
}

/** `a / b`, rounded towards zero. */
export function div(a: Fixed, b: Fixed): Fixed {
  if (b === 0) throw new RangeError(`fixed.div: cannot divide ${toNumber(a)} by zero`);
  return checked('fixed.div', quotient(a, b));
}

/** `-a`. */
export function neg(a: Fixed): Fixed {
  return (0 - a) as Fixed;
}

/** `a` without its sign. */
export function abs(a: Fixed): Fixed {
  return Math.abs(a) as Fixed;
}

/** The lesser of `a` and `b`. */
export function min(a: Fixed, b: Fixed): Fixed {
  return Math.min(a, b) as Fixed;
}

/** The greater of `a` and `b`. */
export function max(a: Fixed, b: Fixed): Fixed {
  return Math.max(a, b) as Fixed;
}

/** The nearest value to `a` from `low` to `high`. */
export function clamp(a: Fixed, low: Fixed, high: Fixed): Fixed {
  if (high < low) fail('fixed.clamp', 'high', `at least low (${toNumber(low)})`, toNumber(high));
  return min(max(a, low), high);
}

/** The greatest whole value that is not above `a`. */
export function floor(a: Fixed): Fixed {
  return (Math.floor(a / ONE) * ONE) as Fixed;
}

/** The square root, rounded down. */
export function sqrt(a: Fixed): Fixed {
  if (a < 0) fail('fixed.sqrt', 'the operand', '0 or more', toNumber(a));
  return checked('fixed.sqrt', root(a));
}

/** `a + (b - a) * t`, rounded down: exactly `a` at 0 and `b` at 1. `t` is not clamped. */
export function lerp(a: Fixed, b: Fixed, t: Fixed): Fixed {
  return checked('fixed.lerp', a + product(b - a, t));
}
