import { fail } from '../../internal/validate';

declare const brand: unique symbol;

/**
 * A fixed-point number with 16 fraction bits, from −2³¹ to 2³¹. A `Fixed` is held as its raw
 * integer, the value times 65,536, so it is plain data and compares with `<` and `===`. A `Fixed`
 * is never −0.
 */
export type Fixed = number & { readonly [brand]: 'Fixed' };

/** A point or a direction in fixed point. To draw it, convert it with `fixedVec3.toVec3`. */
export interface FixedVec3 {
  readonly x: Fixed;
  readonly y: Fixed;
  readonly z: Fixed;
}

const SCALE = 0x1_0000;
const LIMIT = 0x8000_0000_0000;

/** 0, in fixed point. */
export const ZERO = 0 as Fixed;
/** 1, in fixed point. */
export const ONE = SCALE as Fixed;
/** 2³¹, the greatest value. */
export const MAX = LIMIT as Fixed;
/** −2³¹, the least value. */
export const MIN = -LIMIT as Fixed;

export function requireFixed(call: string, name: string, value: number): void {
  if (!(Number.isInteger(value) && Math.abs(value) <= LIMIT)) {
    fail(call, name, 'a Fixed (see fixed.from)', value);
  }
}

/** The nearest `Fixed` to an argument of `call`. A tie goes away from zero. */
export function toFixed(call: string, name: string, value: number): Fixed {
  if (!(Number.isFinite(value) && Math.abs(value) <= LIMIT / SCALE)) {
    fail(call, name, 'a number within ±2^31', value);
  }
  return (Math.sign(value) * Math.round(Math.abs(value) * SCALE) + 0) as Fixed;
}

/** The raw result of `call` as a `Fixed`, or an error if it is out of range. */
export function checked(call: string, raw: number): Fixed {
  // Adding 0 turns -0 into 0.
  return Math.abs(raw) <= LIMIT ? ((raw + 0) as Fixed) : overflow(call, raw);
}

function overflow(call: string, raw: number): never {
  if (Number.isNaN(raw)) throw new TypeError(`${call}: an operand is not a Fixed (see fixed.from)`);
  throw new RangeError(`${call}: overflow: the result must be within ±2^31, got ${raw / SCALE}`);
}
