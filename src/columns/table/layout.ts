import { ALIGNMENT_BYTES, roundUp } from '../memory';
import {
  ARRAY_CONSTRUCTORS,
  type Columns,
  type ColumnType,
  poseSchema,
  type Schema,
} from './schema';

/** Columns are padded to a multiple of this many rows, so that a kernel needs no tail loop. */
export const PADDING_MULTIPLE_ROWS = 16;

export interface ColumnLocation {
  readonly type: ColumnType;
  /** The column's offset in bytes, from the start of the table. */
  readonly offset: number;
}

export type ColumnLocations = Readonly<Record<string, ColumnLocation>>;

/**
 * Where the parts of a table lie in memory. A layout is plain data, so that it can be posted to a
 * worker.
 *
 *     | count | ids | row of each slot | columns ... | previous poses ... |
 *
 * The count is a u32 at offset 0.
 */
export interface Layout {
  readonly capacity: number;
  /** The length of each column: the capacity, padded. */
  readonly rows: number;
  readonly ids: ColumnLocation;
  readonly slots: ColumnLocation;
  readonly columns: ColumnLocations;
  readonly previous: ColumnLocations | undefined;
  readonly bytes: number;
}

/** The bytes that a column takes, with the padding that aligns the next column. */
export function columnBytes(type: ColumnType, rows: number): number {
  return roundUp(rows * ARRAY_CONSTRUCTORS[type].BYTES_PER_ELEMENT, ALIGNMENT_BYTES);
}

export function layOut(capacity: number, schema: Schema, pose: boolean): Layout {
  const rows = roundUp(capacity, PADDING_MULTIPLE_ROWS);
  let end = ALIGNMENT_BYTES;
  const place = (type: ColumnType): ColumnLocation => {
    const offset = end;
    end += columnBytes(type, rows);
    return { type, offset };
  };

  const ids = place('f64');
  const slots = place('u32');
  const columns = mapValues(schema, place);
  const previous = pose ? mapValues(poseSchema(), place) : undefined;
  return { capacity, rows, ids, slots, columns, previous, bytes: end };
}

/** Typed arrays over the columns of a table that starts at `base`. */
export function viewColumns(
  buffer: ArrayBufferLike,
  base: number,
  places: ColumnLocations,
  rows: number,
): Columns {
  return Object.freeze(
    mapValues(
      places,
      ({ type, offset }) => new ARRAY_CONSTRUCTORS[type](buffer, base + offset, rows),
    ),
  );
}

const signatures = /* @__PURE__ */ new WeakMap<Layout, string>();

/**
 * Returns a string that is equal for layouts with the same capacity and schema, whatever the order
 * of their columns.
 */
export function layoutSignature(layout: Layout): string {
  let signature = signatures.get(layout);
  if (signature === undefined) {
    const names = Object.keys(layout.columns).sort();
    const types = names.map((name) => layout.columns[name]!.type);
    signature = JSON.stringify([layout.capacity, !!layout.previous, names, types]);
    signatures.set(layout, signature);
  }
  return signature;
}

function mapValues<From, To>(
  record: Readonly<Record<string, From>>,
  convert: (value: From) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, convert(value)]));
}
