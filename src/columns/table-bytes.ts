import { fail } from '../internal/check';
import { hashData } from '../math/hash-data';
import { typedArrayKind } from '../math/plain-data';
import { idSpan } from './row-ids';
import type { TableNode } from './table';
import { partsOf } from './table-parts';

const CALL = 'tableFromBytes';
const HEADER_BYTES = 8;
/** Leaves an id room for its later generations, which would lose their slot past 2^53. */
const MAX_ID = 2 ** 52;

/**
 * What `copyTable` copies, as little-endian bytes to send. The columns are in order of name.
 *
 *     | hash of the layout: u32 | count: u32 | ids: f64 × capacity | each column's live rows ... |
 */
export function tableToBytes(table: TableNode): Uint8Array {
  table.requireOwn('tableToBytes');
  const { count } = table;
  const parts = partsOf(table);
  const bytes = new Uint8Array(lengthFor(table, count));
  const header = new DataView(bytes.buffer);
  header.setUint32(0, hashData(parts.signature), true);
  header.setUint32(4, count, true);

  let at = HEADER_BYTES;
  for (const part of [parts.ids, ...parts.live(count)]) {
    bytes.set(part, at);
    at += part.length;
  }
  return bytes;
}

/** Loads what `tableToBytes` made. If the bytes are not sound, it throws and leaves `to` alone. */
export function tableFromBytes(bytes: Uint8Array, to: TableNode): void {
  if (typedArrayKind(bytes) !== 'Uint8Array') fail(CALL, 'bytes', 'a Uint8Array', bytes);
  to.requireOwn(CALL);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const count = readCount(view, to);
  const ids = readIds(view, to.capacity);

  to.ids.restore(count, ids);
  let at = HEADER_BYTES + ids.byteLength;
  for (const column of partsOf(to).live(count)) {
    column.set(bytes.subarray(at, at + column.length));
    at += column.length;
  }
}

function lengthFor(table: TableNode, count: number): number {
  const { ids, rowBytes } = partsOf(table);
  return HEADER_BYTES + ids.length + count * rowBytes;
}

function readCount(view: DataView, table: TableNode): number {
  const { byteLength } = view;
  if (byteLength < HEADER_BYTES) refuse(`${byteLength} bytes are too few for a table`);
  if (view.getUint32(0, true) !== hashData(partsOf(table).signature)) {
    refuse('the bytes are not of a table with this capacity, pose and columns');
  }
  const count = view.getUint32(4, true);
  if (count > table.capacity) refuse(`${count} rows do not fit a capacity of ${table.capacity}`);
  const length = lengthFor(table, count);
  if (byteLength !== length) refuse(`${count} rows take ${length} bytes, got ${byteLength}`);
  return count;
}

/** The ids, which must name each slot once. */
function readIds(view: DataView, capacity: number): Float64Array {
  const span = idSpan(capacity);
  const ids = new Float64Array(capacity);
  const taken = new Uint8Array(capacity);
  for (let row = 0; row < capacity; row++) {
    const id = view.getFloat64(HEADER_BYTES + row * 8, true);
    const slot = id & (span - 1);
    if (!(Number.isInteger(id) && id >= span && id <= MAX_ID && slot < capacity)) {
      refuse(`row ${row} has the id ${id}, which this table cannot have made`);
    }
    if (taken[slot]) refuse(`row ${row} has the id ${id}, whose slot an earlier row has`);
    taken[slot] = 1;
    ids[row] = id;
  }
  return ids;
}

function refuse(cause: string): never {
  throw new RangeError(`${CALL}: ${cause}`);
}
