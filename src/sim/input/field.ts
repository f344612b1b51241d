/**
 * The kinds of field that an {@link inputLayout} is made of.
 *
 * @module
 */
import { describe, fail, requireWhole } from '../../internal/validate';
import { type Field, PackedField } from './field-codec';

const TAU = 2 * Math.PI;
/** The tangent of 22.5°, where one of eight directions gives way to the next. */
const TAN_HALF_SECTOR = Math.SQRT2 - 1;
const MAX_BITS = 24;

/** A button that is down or up. By default, prediction assumes that it stays as it is. One bit. */
export function held(): Field<boolean> {
  return button(false);
}

/** A button that has just gone down. A press waits for the next tick, and counts once. One bit. */
export function pressed(): Field<boolean> {
  return button(true);
}

/** A stick, as the nearest of eight directions or idle: `x` and `y` are -1, 0 or 1. Four bits. */
export function direction(): Field<{ readonly x: number; readonly y: number }> {
  const toCode = (along: number, across: number): number =>
    Math.abs(along) > TAN_HALF_SECTOR * Math.abs(across) ? (along > 0 ? 1 : 2) : 0;
  const toSign = (code: number): number => (code === 2 ? -1 : code);
  return new PackedField({
    codes: 9,
    expected: 'an object with a finite x and y',
    accepts: (value) => Number.isFinite(value?.x) && Number.isFinite(value.y),
    encode: ({ x, y }) => toCode(x, y) + 3 * toCode(y, x),
    decode: (code) => ({ x: toSign(code % 3), y: toSign(Math.floor(code / 3)) }),
  });
}

/** An angle in radians, rounded to the nearest of `2 ** bits` angles from 0 up to a full turn. */
export function angle(bits = 16): Field<number> {
  const codes = 2 ** readBits('field.angle', bits, 1);
  return new PackedField<number>({
    codes,
    expected: 'a finite number of radians',
    accepts: Number.isFinite,
    encode: (value) => (Math.round(((value % TAU) / TAU) * codes) + codes) % codes,
    decode: (code) => (code * TAU) / codes,
  });
}

/** An analog value, clamped to -1 to 1 and rounded. -1, 0 and 1 are exact. */
export function axis(bits = 8): Field<number> {
  const maxLevel = 2 ** (readBits('field.axis', bits, 2) - 1) - 1;
  return new PackedField<number>({
    codes: 2 * maxLevel + 1,
    neutral: maxLevel,
    expected: 'a finite number',
    accepts: Number.isFinite,
    encode: (value) =>
      maxLevel + Math.sign(value) * Math.round(Math.min(Math.abs(value), 1) * maxLevel),
    decode: (code) => (code - maxLevel) / maxLevel,
  });
}

/** A whole number from `min` to `max`, both included. The neutral value is the nearest to 0. */
export function int(min: number, max: number): Field<number> {
  if (!Number.isSafeInteger(min)) fail('field.int', 'min', 'a whole number', min);
  requireWhole('field.int', 'max', max, min + 1);
  if (max - min >= 2 ** MAX_BITS) fail('field.int', 'max', `below min + 2^${MAX_BITS}`, max);
  return new PackedField({
    codes: max - min + 1,
    neutral: Math.min(Math.max(0, min), max) - min,
    expected: `a whole number from ${min} to ${max}`,
    accepts: (value) => Number.isInteger(value) && value >= min && value <= max,
    encode: (value) => value - min,
    decode: (code) => code + min,
  });
}

/** One name from a list. The first name is the neutral value. */
export function choice<const Name extends string>(names: readonly Name[]): Field<Name> {
  const list: Name[] = Array.isArray(names) ? [...new Set<Name>(names)] : [];
  if (list.length < 2 || list.some((name) => typeof name !== 'string')) {
    fail('field.choice', 'names', 'an array of two or more different strings', names);
  }
  return new PackedField({
    codes: list.length,
    expected: `one of ${list.map(describe).join(', ')}`,
    accepts: (value) => list.includes(value),
    encode: (value) => list.indexOf(value),
    decode: (code) => list[code]!,
  });
}

function button(isPress: boolean): Field<boolean> {
  return new PackedField<boolean>({
    codes: 2,
    isPress,
    expected: 'true or false',
    accepts: (value) => typeof value === 'boolean',
    encode: Number,
    decode: Boolean,
  });
}

function readBits(call: string, bits: number, minBits: number): number {
  requireWhole(call, 'bits', bits, minBits);
  return bits <= MAX_BITS ? bits : fail(call, 'bits', `at most ${MAX_BITS}`, bits);
}
