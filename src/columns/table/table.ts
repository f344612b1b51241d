import { fail, requireKnownOptions, requireOneOf, requireWhole } from '../../internal/validate';
import { type Block, type Heap, requireHeap, type WasmHeap } from '../memory';
import type { IdPages } from './id-pages';
import { layOut, type Layout, viewColumns } from './layout';
import { type RowId, RowIds } from './row-ids';
import { RowWriter } from './row-writer';
import {
  type Columns,
  POSE_NAMES,
  type PoseSchema,
  readSchema,
  type RowValues,
  type Schema,
} from './schema';

/** Rows of numbers, stored as one typed array per column. Rows 0 to `count - 1` are in use. */
export interface Table<S extends Schema = Schema> {
  readonly heap: Heap;
  readonly capacity: number;
  readonly count: number;
  /**
   * The typed array of each column, indexed by row. Read and write the arrays freely until
   * `dispose`. An array may be longer than `count`.
   */
  readonly columns: Columns<S>;
  /** The poses as of the last `keepPoses`. A row whose `x` is NaN here is not blended. */
  readonly previous: Columns<PoseSchema> | undefined;

  /**
   * Appends a row, and returns its id. Omitted columns are 0, and an omitted pose is the identity.
   */
  add(values?: RowValues<S>): RowId;
  /** Removes a row, and moves the last row into its place. */
  remove(id: RowId): void;
  has(id: RowId): boolean;
  /** The current index of the row with this id. Any `remove` may change the index. */
  rowOf(id: RowId): number;
  idAt(row: number): RowId;
  /** Removes every row. */
  clear(): void;
  /** Sets a row's values. The row is drawn without blending until the next `keepPoses`. */
  teleport(id: RowId, values?: RowValues<S>): void;
  /** Copies the current poses into `previous`. `stepTable` calls this on each tick. */
  keepPoses(): void;
  /** Returns the table's space to the heap. Drop any column that you still hold. */
  dispose(): void;
}

/** A table made with `pose: true`. `S` is the schema of its other columns. */
export interface PoseTable<S extends Schema = {}> extends Table<S & PoseSchema> {
  readonly previous: Columns<PoseSchema>;
}

export interface TableOptions<S extends Schema = Schema> {
  /** The most rows that the table can hold. */
  capacity: number;
  /** Adds the f32 columns `x y z`, `qx qy qz qw` and `sx sy sz`, and their previous values. */
  pose?: boolean;
  /** The type of each column, by name. */
  columns?: S;
}

/**
 * Creates a table in `heap`. The types of its columns are inferred from the schema.
 *
 *     const birds = createTable(heap, { capacity: 10_000, pose: true, columns: { vx: 'f32' } });
 *     const id = birds.add({ y: 20, vx: 3 });
 *     birds.columns.vx[birds.rowOf(id)]; // 3
 */
export function createTable<S extends Schema = {}>(
  heap: Heap,
  options: TableOptions<S> & { pose: true },
): PoseTable<S>;

export function createTable<S extends Schema = {}>(heap: Heap, options: TableOptions<S>): Table<S>;

export function createTable(heap: Heap, options: TableOptions): Table {
  const wasmHeap = requireHeap('createTable', heap);
  requireKnownOptions('createTable', options, ['capacity', 'pose', 'columns']);
  const { capacity, pose = false, columns = {} } = options;
  requireWhole('createTable', 'capacity', capacity, 1);
  requireOneOf('createTable', 'pose', pose, [true, false]);
  return new ColumnTable(
    wasmHeap,
    layOut(capacity, readSchema('createTable', columns, pose), pose),
  );
}

const NO_VALUES = {};

/**
 * The `Table` implementation. The rows, ids and count are all in the heap, where workers can reach
 * them.
 */
export class ColumnTable implements Table {
  readonly capacity: number;
  /** Where the table starts in the heap. The layout's offsets count from here. */
  readonly offset: number;
  readonly ids: RowIds;
  /** Called once the table has been disposed, and no job is working on it. */
  readonly releaseListeners = new Set<() => void>();
  /**
   * How often `keepPoses` has been called. Only drawing reads this count, which is not part of the
   * game's state.
   */
  steps = 0;
  readonly #block: Block;
  readonly #writer: RowWriter;
  readonly #columns: Columns;
  readonly #previous: Columns<PoseSchema> | undefined;
  #disposed = false;
  /** How many jobs are working on the table. */
  #activeJobs = 0;
  /** Whether a lost worker may still write to the table's space. */
  #tainted = false;

  constructor(
    readonly heap: WasmHeap,
    readonly layout: Layout,
  ) {
    this.#block = heap.allocate('createTable', layout.bytes);
    const { buffer } = heap;
    const { offset } = this.#block;
    const { capacity, columns, previous, rows } = layout;
    this.capacity = capacity;
    this.offset = offset;
    this.#columns = viewColumns(buffer, offset, columns, rows);
    this.#previous =
      previous && (viewColumns(buffer, offset, previous, rows) as Columns<PoseSchema>);
    this.#writer = new RowWriter(columns, this.#columns, this.#previous);
    this.ids = new RowIds(buffer, offset, layout);
    this.ids.initFreeList();
  }

  get disposed(): boolean {
    return this.#disposed;
  }

  get count(): number {
    this.requireLive('table.count');
    return this.ids.count;
  }

  get columns(): Columns {
    this.requireLive('table.columns');
    return this.#columns;
  }

  get previous(): Columns<PoseSchema> | undefined {
    this.requireLive('table.previous');
    return this.#previous;
  }

  /** The table's current ids, in an immutable form that a snapshot can keep. */
  get idPages(): IdPages {
    return this.ids.save();
  }

  add(values: RowValues = NO_VALUES): RowId {
    this.requireOwn('table.add');
    const row = this.ids.count;
    if (row === this.capacity) {
      throw new RangeError(
        `table.add: the table is full at its capacity of ${row}. ` +
          'Remove a row, or give createTable a larger capacity',
      );
    }
    this.#writer.check('table.add', values);
    const id = this.ids.push();
    this.#writer.reset(row);
    this.#writeUnblended(row, values);
    return id;
  }

  remove(id: RowId): void {
    this.requireOwn('table.remove');
    const row = this.locate('table.remove', id);
    this.ids.remove(row);
    this.#writer.move(this.ids.count, row);
  }

  has(id: RowId): boolean {
    this.requireLive('table.has');
    return this.ids.find(id) >= 0;
  }

  rowOf(id: RowId): number {
    return this.locate('table.rowOf', id);
  }

  idAt(row: number): RowId {
    this.requireLive('table.idAt');
    const { count } = this.ids;
    if (!(Number.isInteger(row) && row >= 0 && row < count)) {
      fail('table.idAt', 'row', `a whole number from 0 up and below the count of ${count}`, row);
    }
    return this.ids.idAt(row);
  }

  clear(): void {
    this.requireOwn('table.clear');
    this.ids.clear();
  }

  teleport(id: RowId, values: RowValues = NO_VALUES): void {
    const row = this.locate('table.teleport', id);
    this.#writer.check('table.teleport', values);
    this.#writeUnblended(row, values);
  }

  keepPoses(): void {
    this.requireLive('table.keepPoses');
    if (!this.#previous) return;
    this.steps++;
    const { count } = this.ids;
    for (const name of POSE_NAMES) {
      this.#previous[name].set(this.#columns[name]!.subarray(0, count));
    }
  }

  dispose(): void {
    this.#disposed = true;
    if (this.#activeJobs) return;
    if (!this.#tainted) this.#block.release();
    for (const listener of this.releaseListeners) listener();
  }

  /**
   * Lends the table to a job. Until the returned function is called, rows cannot be added or
   * removed, and the table's space stays allocated. The space of a table that comes back 'tainted'
   * is never reused.
   */
  lend(): (state: 'clean' | 'tainted') => void {
    this.#activeJobs++;
    return (state) => {
      this.#activeJobs--;
      this.#tainted ||= state === 'tainted';
      if (this.#disposed) this.dispose();
    };
  }

  /** Throws after `dispose`, when the space may belong to another table. */
  requireLive(call: string): void {
    if (this.#disposed) throw new Error(`${call}: the table has been disposed`);
  }

  /** Throws after `dispose`, and also while the table is lent to a job. */
  requireOwn(call: string): void {
    this.requireLive(call);
    if (this.#activeJobs)
      throw new Error(`${call}: a job is working on the table. Complete it first`);
  }

  locate(call: string, id: RowId): number {
    this.requireLive(call);
    const row = this.ids.find(id);
    return row >= 0 ? row : fail(call, 'id', 'the id of a row that is still in the table', id);
  }

  #writeUnblended(row: number, values: RowValues): void {
    this.#writer.write(row, values);
    if (this.#previous) this.#previous.x[row] = NaN;
  }
}

/** Checks that `table` came from `createTable`, and has not been disposed. */
export function requireTable(call: string, table: unknown): ColumnTable {
  if (!(table instanceof ColumnTable)) fail(call, 'table', 'a table from createTable', table);
  table.requireLive(call);
  return table;
}
