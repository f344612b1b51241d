import { fail } from '../../internal/validate';
import { roundUp, type WasmHeap } from '../memory';
import { idInPages, type IdPages, idSpan, joinPages } from './id-pages';
import { type Layout, layOut, PADDING_MULTIPLE_ROWS, viewColumns } from './layout';
import { copyRows } from './live-rows';
import type { RowId } from './row-ids';
import { type Columns, POSE_NAMES, type PoseSchema } from './schema';
import { ColumnTable, type Table } from './table';

/** A live table or a snapshot. The rows and ids of either can be read. */
export type ReadableTable = ColumnTable | TableSnapshot;

export function isTable(value: unknown): value is ReadableTable {
  return value instanceof ColumnTable || value instanceof TableSnapshot;
}

/** The ids of a table's live rows, then its free list. The array is for reading only. */
export function allIdsOf(table: ReadableTable): Float64Array {
  return table instanceof ColumnTable ? table.ids.all : joinPages(table.idPages, table.capacity);
}

/** Columns are made this much longer than their rows need, so that a growing table can reuse them. */
const GROWTH_FACTOR = 1.25;
/** A column that is this many times longer than its rows need is replaced by a shorter one. */
const MAX_OVERSIZE_FACTOR = 4;

/**
 * A read-only copy of a table, whose memory grows with the live rows and not with the capacity. A
 * driver keeps a snapshot for each tick of its history, and lends them out in past states such as
 * `previous`.
 */
export class TableSnapshot implements Table {
  readonly heap: WasmHeap;
  readonly layout: Layout;
  readonly capacity: number;
  count = 0;
  idPages: IdPages = [];
  columns: Columns = {};
  readonly #span: number;
  /** The length of each column. */
  #allocatedRows = 0;
  #previous: Columns<PoseSchema> | undefined;
  /**
   * The row of each live slot whose row differs from its slot number. Built by the first look-up.
   */
  #movedRows: Map<number, number> | undefined;

  /** Creates an empty snapshot with a table's layout. Call `take` or `reset` before reading it. */
  constructor({ heap, layout }: ReadableTable) {
    this.heap = heap;
    this.layout = layout;
    this.capacity = layout.capacity;
    this.#span = idSpan(layout.capacity);
  }

  /** Overwrites the snapshot with a copy of a table that has the same layout. */
  take(table: ReadableTable): this {
    table.requireOwn('snapshot');
    this.reset(table.count, table.idPages);
    copyRows(table, this);
    return this;
  }

  /** Sets the count and ids, and makes room for the rows. The caller fills the columns. */
  reset(count: number, idPages: IdPages): this {
    if (count !== this.count || idPages !== this.idPages) this.#movedRows = undefined;
    this.count = count;
    this.idPages = idPages;

    const needed = Math.min(roundUp(count + 1, PADDING_MULTIPLE_ROWS), this.layout.rows);
    if (needed <= this.#allocatedRows && this.#allocatedRows <= needed * MAX_OVERSIZE_FACTOR)
      return this;
    const schema = Object.entries(this.layout.columns).map(
      ([name, { type }]) => [name, type] as const,
    );
    const wantedRows = Math.min(Math.ceil(needed * GROWTH_FACTOR), this.layout.rows);
    const { bytes, columns, rows } = layOut(wantedRows, Object.fromEntries(schema), false);
    this.columns = viewColumns(new ArrayBuffer(bytes), 0, columns, rows);
    this.#allocatedRows = rows;
    this.#previous = undefined;
    return this;
  }

  /** A snapshot keeps no previous poses, so every `x` here is NaN: its rows are not blended. */
  get previous(): Columns<PoseSchema> | undefined {
    if (!this.layout.previous) return undefined;
    return (this.#previous ??= Object.fromEntries(
      POSE_NAMES.map((name) => [
        name,
        new Float32Array(this.#allocatedRows).fill(name === 'x' ? NaN : 0),
      ]),
    ) as Columns<PoseSchema>);
  }

  has(id: RowId): boolean {
    return this.#find(id) >= 0;
  }

  rowOf(id: RowId): number {
    const row = this.#find(id);
    return row >= 0
      ? row
      : fail('table.rowOf', 'id', 'the id of a row that is still in the table', id);
  }

  idAt(row: number): RowId {
    const { count } = this;
    if (!(Number.isInteger(row) && row >= 0 && row < count)) {
      fail('table.idAt', 'row', `a whole number from 0 up and below the count of ${count}`, row);
    }
    return idInPages(this.idPages, row, this.#span);
  }

  add(): never {
    return refuseChange('table.add');
  }

  remove(): never {
    return refuseChange('table.remove');
  }

  clear(): never {
    return refuseChange('table.clear');
  }

  teleport(): never {
    return refuseChange('table.teleport');
  }

  keepPoses(): never {
    return refuseChange('table.keepPoses');
  }

  /** A snapshot takes nothing from the heap, so it has nothing to give back. */
  dispose(): void {}

  /** No job ever works on a snapshot, so it can always be read. */
  requireOwn(_call: string): void {}

  #find(id: RowId): number {
    if (typeof id !== 'number') return -1;
    const slot = id & (this.#span - 1);
    const row = (this.#movedRows ??= this.#findMovedRows()).get(slot) ?? slot;
    return row < this.count && idInPages(this.idPages, row, this.#span) === id ? row : -1;
  }

  #findMovedRows(): Map<number, number> {
    const rows = new Map<number, number>();
    for (let row = 0; row < this.count; row++) {
      const slot = idInPages(this.idPages, row, this.#span) & (this.#span - 1);
      if (slot !== row) rows.set(slot, row);
    }
    return rows;
  }
}

/** Takes a new snapshot of a table. */
export function snapshotTable(table: ReadableTable): TableSnapshot {
  return new TableSnapshot(table).take(table);
}

function refuseChange(call: string): never {
  throw new Error(
    `${call}: the table belongs to a past state, and is read-only. Change a copy from copyState`,
  );
}
