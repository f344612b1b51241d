import { fail, requireObject, requireOneOf } from '../../internal/validate';

interface ArrayOfType {
  f32: Float32Array;
  f64: Float64Array;
  i32: Int32Array;
  u32: Uint32Array;
  i16: Int16Array;
  u16: Uint16Array;
  i8: Int8Array;
  u8: Uint8Array;
}

/**
 * A column's element type: a float (`f`), or a signed (`i`) or unsigned (`u`) integer, and its
 * bits.
 */
export type ColumnType = keyof ArrayOfType;
export type Column = ArrayOfType[ColumnType];

/** The type of each column, by name. */
export type Schema = Readonly<Record<string, ColumnType>>;

/** The typed array of each column, by name. */
export type Columns<S extends Schema = Schema> = {
  readonly [Name in keyof S]: ArrayOfType[S[Name]];
};

/** Values for some of a row's columns. */
export type RowValues<S extends Schema = Schema> = { readonly [Name in keyof S]?: number };

export const POSE_NAMES = ['x', 'y', 'z', 'qx', 'qy', 'qz', 'qw', 'sx', 'sy', 'sz'] as const;

/** The columns that `pose: true` adds: position, rotation as a unit quaternion, and scale. */
export type PoseSchema = { readonly [Name in (typeof POSE_NAMES)[number]]: 'f32' };

interface ColumnConstructor {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): Column;
}

export const ARRAY_CONSTRUCTORS: Readonly<Record<ColumnType, ColumnConstructor>> = {
  f32: Float32Array,
  f64: Float64Array,
  i32: Int32Array,
  u32: Uint32Array,
  i16: Int16Array,
  u16: Uint16Array,
  i8: Int8Array,
  u8: Uint8Array,
};

export function poseSchema(): PoseSchema {
  return Object.fromEntries(POSE_NAMES.map((name) => [name, 'f32'])) as PoseSchema;
}

/** Checks the user's columns, and returns the full schema, with any pose columns first. */
export function readSchema(call: string, columns: Schema, pose: boolean): Schema {
  requireObject(call, 'columns', columns);
  const added = pose ? poseSchema() : {};
  for (const [name, type] of Object.entries(columns)) {
    requireOneOf<string>(call, `columns.${name}`, type, Object.keys(ARRAY_CONSTRUCTORS));
    if (Object.hasOwn(added, name)) {
      fail(call, `columns.${name}`, 'left out, since pose: true adds it', type);
    }
  }
  return { ...added, ...columns };
}

/** The values that a column accepts, and its value in a new row. */
export interface ValueRule {
  readonly initial: number;
  readonly min: number;
  readonly max: number;
  readonly isInteger: boolean;
  /** The rule in words, for an error. */
  readonly expected: string;
}

const MAX_F32 = 3.4028234663852886e38;

/** Returns the rule for a column. Pose columns must be finite, and start as the identity. */
export function valueRule(name: string, type: ColumnType, pose: boolean): ValueRule {
  if (pose && POSE_NAMES.some((each) => each === name)) {
    const initial = name === 'qw' || name.startsWith('s') ? 1 : 0;
    const expected = 'a finite 32-bit float';
    return { initial, min: -MAX_F32, max: MAX_F32, isInteger: false, expected };
  }
  if (type.startsWith('f')) {
    return { initial: 0, min: -Infinity, max: Infinity, isInteger: false, expected: 'a number' };
  }
  const range = 256 ** ARRAY_CONSTRUCTORS[type].BYTES_PER_ELEMENT;
  const min = type.startsWith('u') ? 0 : -range / 2;
  const max = min + range - 1;
  const expected = `a whole number from ${min} to ${max}`;
  return { initial: 0, min, max, isInteger: true, expected };
}

export function requireValue(call: string, name: string, value: unknown, rule: ValueRule): void {
  const fits = typeof value === 'number' && value >= rule.min && value <= rule.max;
  if (!fits || (rule.isInteger && !Number.isInteger(value))) fail(call, name, rule.expected, value);
}
