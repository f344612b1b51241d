import type { ColumnTable } from '../../columns/table';
import { type TableLocation, TableView } from '../protocol';
import type { Executor } from './executor';

/** A table that has been scheduled. Workers know it by its id. */
export interface KnownTable {
  readonly id: number;
  readonly place: TableLocation;
  readonly view: TableView;
}

/** The number of known tables in a heap. This record must not refer to the heap itself. */
interface HeapUse {
  tables: number;
}

/**
 * The tables and heaps that a pool's workers have been shown. A worker that knows a table keeps its
 * whole heap alive, so workers are told when a table is disposed or collected.
 */
export class KnownTables {
  readonly #executor: Executor;
  readonly #tables = new WeakMap<ColumnTable, KnownTable>();
  readonly #heaps = new WeakMap<ArrayBufferLike, HeapUse>();
  readonly #live = new Map<number, { heap: HeapUse; unwatch(): void }>();
  readonly #collectedTables = new FinalizationRegistry<number>((id) => this.#forget(id));
  readonly #collectedHeaps = new FinalizationRegistry<void>(() => this.#releaseHeaps());
  #lastId = 0;

  constructor(executor: Executor) {
    this.#executor = executor;
  }

  get(table: ColumnTable): KnownTable {
    return this.#tables.get(table) ?? this.#add(table);
  }

  /** Notes that workers may see a heap, as a table's or through a column in a job's arguments. */
  addHeap(buffer: ArrayBufferLike): HeapUse {
    let use = this.#heaps.get(buffer);
    if (!use) {
      this.#heaps.set(buffer, (use = { tables: 0 }));
      this.#collectedHeaps.register(buffer);
    }
    return use;
  }

  /** Stops watching the tables, which may outlive the pool. */
  dispose(): void {
    for (const id of this.#live.keys()) this.#forget(id);
  }

  #add(table: ColumnTable): KnownTable {
    const { heap, offset, layout } = table;
    const place = { store: heap.memory ?? heap.buffer, offset, layout };
    const id = ++this.#lastId;
    const known = { id, place, view: new TableView(place) };
    this.#tables.set(table, known);
    this.#collectedTables.register(table, id);
    this.#watch(id, this.addHeap(heap.buffer), table.releaseListeners);
    return known;
  }

  /** Takes the listeners and not the table, so that no closure here keeps the table alive. */
  #watch(id: number, heap: HeapUse, listeners: Set<() => void>): void {
    const forget = (): void => this.#forget(id);
    listeners.add(forget);
    heap.tables++;
    this.#live.set(id, { heap, unwatch: () => listeners.delete(forget) });
  }

  #forget(id: number): void {
    const table = this.#live.get(id);
    if (!table) return;
    this.#live.delete(id);
    table.unwatch();
    for (const worker of this.#executor.workers) worker.forget(id);
    if (--table.heap.tables === 0) this.#releaseHeaps();
  }

  #releaseHeaps(): void {
    for (const worker of this.#executor.workers) worker.releaseHeaps();
  }
}
