import type { Layout } from './layout';

/** Names a row for as long as it lives, wherever it moves. It is never 0, and never used again. */
export type RowId = number;

/** What a generation adds to an id: a power of two, so that a mask finds an id's slot. */
export function idSpan(capacity: number): number {
  return 1 << (32 - Math.clz32(capacity - 1));
}

/**
 * Which id each row has, as a sparse set that lives wholly in the heap.
 *
 * An id is `generation * span + slot`. `ids` holds one for each slot: first those of the live rows,
 * in row order, then the free list, whose ids already have their next generation.
 */
export class RowIds {
  /** Shared by tables whose ids were copied from one another, until either's change. */
  stamp: symbol | undefined;
  readonly #count: Uint32Array;
  readonly #ids: Float64Array;
  readonly #rowOfSlot: Uint32Array;
  readonly #span: number;

  constructor(buffer: ArrayBufferLike, base: number, { capacity, ids, slots }: Layout) {
    this.#count = new Uint32Array(buffer, base, 1);
    this.#ids = new Float64Array(buffer, base + ids.offset, capacity);
    this.#rowOfSlot = new Uint32Array(buffer, base + slots.offset, capacity);
    this.#span = idSpan(capacity);
  }

  /** Fills the free list of a new table. */
  format(): void {
    for (let slot = 0; slot < this.#ids.length; slot++) this.#put(slot, this.#span + slot);
  }

  /** Takes another table's count and ids, which must name each slot once. */
  restore(count: number, ids: Float64Array): void {
    this.#count[0] = count;
    for (let row = 0; row < ids.length; row++) this.#put(row, ids[row]!);
  }

  get count(): number {
    return this.#count[0]!;
  }

  idAt(row: number): RowId {
    return this.#ids[row]!;
  }

  /** The row of `id`, or -1. */
  find(id: RowId): number {
    const row = typeof id === 'number' ? this.#rowOfSlot[id & (this.#span - 1)] : undefined;
    return row !== undefined && row < this.count && this.#ids[row] === id ? row : -1;
  }

  /** Brings one more row to life, and returns its id. */
  push(): RowId {
    const id = this.idAt(this.count);
    if (id > Number.MAX_SAFE_INTEGER) {
      throw new RangeError('table.add: the table has run out of ids. Create a new one');
    }
    this.#count[0]!++;
    this.stamp = undefined;
    return id;
  }

  /** Ends the id of `row`, and moves that of the last row there. */
  remove(row: number): void {
    const id = this.idAt(row);
    const last = --this.#count[0]!;
    this.#put(row, this.idAt(last));
    this.#put(last, id + this.#span);
  }

  clear(): void {
    while (this.count > 0) this.remove(this.count - 1);
  }

  #put(row: number, id: RowId): void {
    this.stamp = undefined;
    this.#ids[row] = id;
    this.#rowOfSlot[id & (this.#span - 1)] = row;
  }
}
