import {
  ARRAY_CONSTRUCTORS,
  type Columns,
  type Layout,
  type ColumnLocations,
  type Schema,
  viewColumns,
} from '../../columns/table';
import type { RowJob, Rows } from '../definition';

/** Where a table is, as data that can be posted. */
export interface TablePlace {
  readonly store: WebAssembly.Memory | ArrayBufferLike;
  readonly offset: number;
  readonly layout: Layout;
}

/** The back buffer of each buffered column. Offsets count from the start of the heap. */
export type Backs = ColumnLocations;

/** One thread's way into a table. */
export class TableView {
  readonly memory: WebAssembly.Memory | undefined;
  readonly bytes: Uint8Array;
  readonly columns: Columns;
  readonly #length: number;

  constructor({ store, offset, layout }: TablePlace) {
    const buffer = 'buffer' in store ? store.buffer : store;
    this.memory = 'buffer' in store ? store : undefined;
    this.bytes = new Uint8Array(buffer);
    this.columns = viewColumns(buffer, offset, layout.columns, layout.rows);
    this.#length = layout.rows;
  }

  /** What runs one batch of `job`. */
  runner(
    job: RowJob,
    count: number,
    backs: Backs,
    args: unknown,
  ): (from: number, to: number) => void {
    const { columns, memory } = this;
    const next = job.buffered.length
      ? { ...columns, ...viewColumns(this.bytes.buffer, 0, backs, this.#length) }
      : columns;
    const rows: KernelRows = { count, columns, next, memory };
    const copy = this.#copier(backs, 'back');
    return (from, to) => {
      // A row that the job does not write keeps its value.
      copy(from, to);
      const result: unknown = job.work(rows, from, to, args);
      if (result instanceof Promise) throw new TypeError('rowJob: work must not be async');
    };
  }

  /** Makes the back buffers' values the table's own. It copies, so that `table.columns` stay valid. */
  commit(backs: Backs, count: number): void {
    this.#copier(backs, 'front')(0, count);
  }

  #copier(backs: Backs, into: 'back' | 'front'): (from: number, to: number) => void {
    const copies = Object.entries(backs).map(([name, { type, offset: back }]) => {
      const front = this.columns[name]!.byteOffset;
      const [target, source] = into === 'back' ? [back, front] : [front, back];
      return { target, source, width: ARRAY_CONSTRUCTORS[type].BYTES_PER_ELEMENT };
    });
    return (from, to) => {
      for (const { target, source, width } of copies) {
        this.bytes.copyWithin(target + from * width, source + from * width, source + to * width);
      }
    };
  }
}

/** What our own jobs find in their `rows`: the memory for kernels too, where there is one. */
export interface KernelRows<S extends Schema = Schema> extends Rows<S> {
  readonly memory?: WebAssembly.Memory | undefined;
}
