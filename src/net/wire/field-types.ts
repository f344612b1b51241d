// The types of a message's fields: checks for plain values, and ways to combine them.

/** Tells whether a field of a message is what the protocol says. */
export type Check<T> = (value: unknown) => value is T;

/** The type of a field that has one form on the wire and another in code. */
export interface Conversion<T> {
  /** Checks the form on the wire. */
  readonly accepts: (wire: unknown) => boolean;
  /** Converts a value that `accepts` has passed. */
  fromWire(wire: unknown): T;
  toWire(value: T): unknown;
}

export type FieldType<T> = Check<T> | Conversion<T>;

/** The types of some fields by name, in their order on the wire. */
export type Fields = Readonly<Record<string, FieldType<unknown>>>;

export type ValueOf<Type> =
  Type extends Check<infer T> ? T : Type extends Conversion<infer T> ? T : never;

/** The longest name, token or reason. */
export const MAX_TEXT_LENGTH = 1024;

export const isWhole = (value: unknown): value is number =>
  Number.isSafeInteger(value) && (value as number) >= 0;
/** The bound allows centuries of ticks, and is still far from 2^53, where counting stops. */
export const isTick = (value: unknown): value is number => isWhole(value) && value < 2 ** 48;
export const isNumber = (value: unknown): value is number => Number.isFinite(value);
export const isBoolean = (value: unknown): value is boolean => typeof value === 'boolean';
export const isText = (value: unknown): value is string =>
  typeof value === 'string' && value.length <= MAX_TEXT_LENGTH;
export const isBytes = (value: unknown): value is Uint8Array => value instanceof Uint8Array;
/** Accepts any value, for a field that is checked later, if at all. */
export const isAnything = (() => true) as unknown as Check<unknown>;
export const isData = (value: unknown): value is unknown => value !== undefined;

/**
 * An object in code, and a list of its values on the wire, where names would cost bytes. Extra
 * items are ignored, so that later releases can add some.
 *
 * @example
 * structOf({ tick: isTick, checksum: isWhole }); // { tick: 60, checksum: 7 } is sent as [60, 7]
 */
export function structOf<F extends Fields>(
  fields: F,
): Conversion<{ readonly [Name in keyof F]: ValueOf<F[Name]> }> {
  const list = Object.entries(fields).map(([name, type]) => ({ name, type }));
  return {
    accepts: (wire) =>
      Array.isArray(wire) && list.every(({ type }, index) => accepts(type, wire[index])),
    fromWire(wire: unknown[]) {
      const struct: Record<string, unknown> = {};
      let index = 0;
      for (const { name, type } of list) struct[name] = fromWire(type, wire[index++]);
      return struct as { [Name in keyof F]: ValueOf<F[Name]> };
    },
    toWire: (struct) => list.map(({ name, type }) => toWire(type, struct[name])),
  };
}

/** Any plain data, or undefined. The data travels in a list, so that null is not taken for none. */
export const boxed: Conversion<unknown> = {
  accepts: (wire) => wire === undefined || (Array.isArray(wire) && wire.length === 1),
  fromWire: (wire: unknown[] | undefined) => wire?.[0],
  toWire: (value) => (value === undefined ? undefined : [value]),
};

export function listOf<T>(item: FieldType<T>): FieldType<readonly T[]> {
  const check = typeof item === 'function' ? item : item.accepts;
  const isList = (wire: unknown): wire is readonly T[] => Array.isArray(wire) && wire.every(check);
  // A list of plain values is used as it is, without a copy.
  if (typeof item === 'function') return isList;
  return {
    accepts: isList,
    fromWire: (wire: unknown[]) => wire.map((each) => item.fromWire(each)),
    toWire: (list) => list.map((each) => item.toWire(each)),
  };
}

export function orNull<T>(type: FieldType<T>): FieldType<T | null> {
  return orAbsent(type, null);
}

/** Lets a field be left out. Put such a field last, where leaving it out costs no bytes. */
export function optional<T>(type: FieldType<T>): FieldType<T | undefined> {
  return orAbsent(type, undefined);
}

function orAbsent<T, Absent>(type: FieldType<T>, absent: Absent): FieldType<T | Absent> {
  if (typeof type === 'function') {
    return (value): value is T | Absent => value === absent || type(value);
  }
  return {
    accepts: (wire) => wire === absent || type.accepts(wire),
    fromWire: (wire) => (wire === absent ? absent : type.fromWire(wire)),
    toWire: (value) => (value === absent ? absent : type.toWire(value as T)),
  };
}

export function accepts(type: FieldType<unknown>, wire: unknown): boolean {
  return typeof type === 'function' ? type(wire) : type.accepts(wire);
}

export function fromWire(type: FieldType<unknown>, wire: unknown): unknown {
  return typeof type === 'function' ? wire : type.fromWire(wire);
}

export function toWire(type: FieldType<unknown>, value: unknown): unknown {
  return typeof type === 'function' ? value : type.toWire(value);
}
