import { isPlainObject, typedArrayKind } from '../../internal/data';
import { hashData } from '../../math/hash';
import { type IdPages, IDS_PER_PAGE, idSpan } from './id-pages';
import { type Layout, layoutSignature } from './layout';
import { liveBytes } from './live-rows';
import { ARRAY_CONSTRUCTORS } from './schema';
import { type ReadableTable, TableSnapshot } from './snapshot';

const CALL = 'tableFromData';
/**
 * The largest id to accept. Later generations need room below 2^53, past which an id would lose its
 * slot bits.
 */
export const MAX_ID = 2 ** 52;

/** A page of ids. Evenly spaced ids, such as `clear` leaves, are given by the first and the step. */
type PageData = Float64Array | readonly [first: number, step: number];

/**
 * A table as plain data, for the wire and for saves. Saves are stored, so a change needs a new
 * format.
 */
export type TableData = readonly [
  layoutHash: number,
  count: number,
  /** By page number, the pages that differ from those of a new table. */
  idPages: Readonly<Record<number, PageData>>,
  /** Each column's live rows, little-endian, in order of name. */
  rows: Uint8Array,
];

/**
 * Converts a table's live rows and ids to plain data, to be sent. The result shares pages of ids
 * with snapshots, so it must not be changed.
 */
export function tableToData(table: ReadableTable): TableData {
  table.requireOwn('tableToData');
  const { layout, count } = table;
  const pages: Record<number, PageData> = {};
  table.idPages.forEach((page, index) => {
    if (page) pages[index] = pageToData(page);
  });

  const rows = new Uint8Array(count * rowBytesOf(layout));
  let at = 0;
  for (const run of liveBytes(table)) {
    rows.set(run, at);
    at += run.length;
  }
  return [hashData(layoutSignature(layout)), count, pages, rows];
}

/**
 * Reverses `tableToData`, for a table with the layout of `model`. Invalid data is a `RangeError`.
 */
export function tableFromData(data: unknown, model: ReadableTable): TableSnapshot {
  const { layout, capacity } = model;
  const [layoutHash, count, pages, rows]: unknown[] = Array.isArray(data) ? data : [];
  if (typeof count !== 'number' || !isPlainObject(pages) || !(rows instanceof Uint8Array)) {
    refuse('the data is not that of a table');
  }
  if (layoutHash !== hashData(layoutSignature(layout))) {
    refuse('the data is not of a table with this capacity, pose and columns');
  }
  if (!(Number.isInteger(count) && count >= 0 && count <= capacity)) {
    refuse(`${count} rows do not fit a capacity of ${capacity}`);
  }
  const length = count * rowBytesOf(layout);
  if (rows.length !== length) refuse(`${count} rows take ${length} bytes, got ${rows.length}`);

  const snapshot = new TableSnapshot(model).reset(count, readPages(pages, capacity));
  let at = 0;
  for (const run of liveBytes(snapshot)) {
    run.set(rows.subarray(at, at + run.length));
    at += run.length;
  }
  return snapshot;
}

function rowBytesOf({ columns }: Layout): number {
  return Object.values(columns).reduce(
    (sum, { type }) => sum + ARRAY_CONSTRUCTORS[type].BYTES_PER_ELEMENT,
    0,
  );
}

function pageToData(page: Float64Array): PageData {
  const first = page[0]!;
  const step = (page[1] ?? first) - first;
  for (let i = 2; i < page.length; i++) if (page[i] !== first + i * step) return page;
  return [first, step];
}

function readPages(data: Record<string, unknown>, capacity: number): IdPages {
  const pages: (Float64Array | undefined)[] = [];
  for (const [key, page] of Object.entries(data)) {
    const index = Number(key) >>> 0;
    const length = Math.min(capacity - index * IDS_PER_PAGE, IDS_PER_PAGE);
    if (String(index) !== key || length <= 0) refuse('a page of ids lies outside the table');
    pages[index] = readPage(page, length) ?? refuse(`page ${index} does not hold ${length} ids`);
  }
  requireEachSlotOnce(pages, capacity);
  return pages;
}

function readPage(page: unknown, length: number): Float64Array | undefined {
  if (typedArrayKind(page) === 'Float64Array') {
    const ids = page as Float64Array;
    return ids.length === length ? ids.slice() : undefined;
  }
  const [first, step]: unknown[] = Array.isArray(page) ? page : [];
  if (typeof first !== 'number' || typeof step !== 'number') return undefined;
  return new Float64Array(length).map((_, i) => first + i * step);
}

/**
 * Checks that no slot is used twice. An omitted page holds its own slots, so the pages that were
 * sent may use only each other's slots.
 */
function requireEachSlotOnce(pages: IdPages, capacity: number): void {
  const span = idSpan(capacity);
  const taken = new Uint8Array(pages.length * IDS_PER_PAGE);
  pages.forEach((page, index) =>
    page?.forEach((id, i) => {
      const row = index * IDS_PER_PAGE + i;
      const slot = id & (span - 1);
      if (!(Number.isInteger(id) && id >= span && id <= MAX_ID && slot < capacity)) {
        refuse(`row ${row} has the id ${id}, which this table cannot have made`);
      }
      if (taken[slot] || !pages[Math.floor(slot / IDS_PER_PAGE)]) {
        refuse(`row ${row} has the id ${id}, whose slot another row has`);
      }
      taken[slot] = 1;
    }),
  );
}

function refuse(cause: string): never {
  throw new RangeError(`${CALL}: ${cause}`);
}
