import { idInPages, type IdPages, IDS_PER_PAGE, idSpan } from './id-pages';
import type { Layout } from './layout';

/**
 * Identifies a row for as long as it lives, wherever it moves. An id is never 0, and never reused.
 */
export type RowId = number;

/**
 * Maps rows to ids and back, as a sparse set that lives wholly in the heap.
 *
 * An id is `generation * span + slot`. `#ids` holds one id for each slot: first the ids of the live
 * rows, in row order, then the free list. Free ids already have their next generation. Checksums
 * cover the order of the free list, so that order can never change.
 */
export class RowIds {
  readonly #count: Uint32Array;
  readonly #ids: Float64Array;
  readonly #rowOfSlot: Uint32Array;
  readonly #span: number;
  /** The ids as they were last saved or loaded. */
  #pages: IdPages = [];
  /** For each page, 1 if its ids have changed since then. */
  readonly #changedPages: Uint8Array;
  #hasChanged = false;

  constructor(buffer: ArrayBufferLike, base: number, { capacity, ids, slots }: Layout) {
    this.#count = new Uint32Array(buffer, base, 1);
    this.#ids = new Float64Array(buffer, base + ids.offset, capacity);
    this.#rowOfSlot = new Uint32Array(buffer, base + slots.offset, capacity);
    this.#span = idSpan(capacity);
    this.#changedPages = new Uint8Array(Math.ceil(capacity / IDS_PER_PAGE));
  }

  /** Fills the free list of a new table. */
  initFreeList(): void {
    for (let slot = 0; slot < this.#ids.length; slot++) this.#setId(slot, this.#span + slot);
  }

  /**
   * Returns the ids as immutable pages. Only the pages that changed since the last save or load are
   * copied.
   */
  save(): IdPages {
    if (!this.#hasChanged) return this.#pages;
    const changed = this.#changedPages;
    const pages = this.#pages.slice();
    for (let index = changed.indexOf(1); index >= 0; index = changed.indexOf(1, index + 1)) {
      pages[index] = this.#ids.slice(index * IDS_PER_PAGE, (index + 1) * IDS_PER_PAGE);
    }
    this.#markSaved(pages);
    return pages;
  }

  /**
   * Restores the count and ids of a table of the same capacity. Only the pages that differ are
   * written.
   */
  load(count: number, pages: IdPages): void {
    this.#count[0] = count;
    if (pages === this.#pages && !this.#hasChanged) return;
    const changed = this.#changedPages;
    for (let index = 0; index < changed.length; index++) {
      if (!changed[index] && pages[index] === this.#pages[index]) continue;
      const end = Math.min((index + 1) * IDS_PER_PAGE, this.#ids.length);
      for (let row = index * IDS_PER_PAGE; row < end; row++) {
        this.#setId(row, idInPages(pages, row, this.#span));
      }
    }
    this.#markSaved(pages);
  }

  /**
   * The ids of the live rows, then the free list. The array is a view of the heap, for reading
   * only.
   */
  get all(): Float64Array {
    return this.#ids;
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

  /** Appends a row with the first free id, and returns that id. */
  push(): RowId {
    const id = this.idAt(this.count);
    if (id > Number.MAX_SAFE_INTEGER) {
      throw new RangeError('table.add: the table has run out of ids. Create a new one');
    }
    this.#count[0]!++;
    return id;
  }

  /** Frees the id of `row`, and moves the last row's id into its place. */
  remove(row: number): void {
    const id = this.idAt(row);
    const last = --this.#count[0]!;
    this.#setId(row, this.idAt(last));
    this.#setId(last, id + this.#span);
    this.#changedPages[Math.floor(row / IDS_PER_PAGE)] = 1;
    this.#changedPages[Math.floor(last / IDS_PER_PAGE)] = 1;
    this.#hasChanged = true;
  }

  clear(): void {
    while (this.count > 0) this.remove(this.count - 1);
  }

  /** Notes that the ids are exactly those of `pages`. */
  #markSaved(pages: IdPages): void {
    this.#pages = pages;
    this.#changedPages.fill(0);
    this.#hasChanged = false;
  }

  #setId(row: number, id: RowId): void {
    this.#ids[row] = id;
    this.#rowOfSlot[id & (this.#span - 1)] = row;
  }
}
