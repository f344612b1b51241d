import { ARRAYS } from './schema';
import type { TableNode } from './table';

/** A table's state as runs of bytes, for copying, sending and hashing. */
export class TableParts {
  /** Equal for tables of one capacity and schema, in whatever order it lists the columns. */
  readonly signature: string;
  /** The count, the ids and the row of each slot. */
  readonly head: Uint8Array;
  /** The ids of the live rows, then the free list. */
  readonly ids: Uint8Array;
  /** Each whole column, in order of name. */
  readonly columns: readonly Uint8Array[];
  /** The bytes that one row has in all of the columns. */
  readonly rowBytes: number;
  readonly #widths: readonly number[];
  #live: readonly Uint8Array[] = [];
  #liveCount = -1;

  constructor({ heap, offset, layout }: TableNode) {
    const { capacity, columns, ids, slots } = layout;
    const view = (start: number, length: number): Uint8Array =>
      new Uint8Array(heap.buffer, offset + start, length);
    const names = Object.keys(columns).sort();
    const places = names.map((name) => columns[name]!);
    const types = places.map(({ type }) => type);

    this.signature = JSON.stringify([capacity, !!layout.previous, names, types]);
    this.#widths = types.map((type) => ARRAYS[type].BYTES_PER_ELEMENT);
    this.rowBytes = this.#widths.reduce((sum, width) => sum + width, 0);
    this.head = view(0, slots.offset + capacity * 4);
    this.ids = view(ids.offset, capacity * 8);
    this.columns = places.map((place, i) => view(place.offset, capacity * this.#widths[i]!));
  }

  /** The first `count` rows of each of `columns`. The views are made anew only for a new count. */
  live(count: number): readonly Uint8Array[] {
    if (count !== this.#liveCount) {
      this.#live = this.columns.map((column, i) => column.subarray(0, count * this.#widths[i]!));
      this.#liveCount = count;
    }
    return this.#live;
  }
}

const cache = new WeakMap<TableNode, TableParts>();

export function partsOf(table: TableNode): TableParts {
  let parts = cache.get(table);
  if (!parts) cache.set(table, (parts = new TableParts(table)));
  return parts;
}
