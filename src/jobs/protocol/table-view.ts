import {
  ARRAY_CONSTRUCTORS,
  type ColumnLocations,
  type Columns,
  type Layout,
  type Schema,
  viewColumns,
} from '../../columns/table';
import type { RowJob, Rows } from '../definition';

/** A table's location in memory, as data that can be posted. */
export interface TableLocation {
  readonly store: WebAssembly.Memory | ArrayBufferLike;
  readonly offset: number;
  readonly layout: Layout;
}

/** The back buffer of each buffered column. Offsets count from the start of the heap. */
export type BackBuffers = ColumnLocations;

/** One thread's view of a table's columns. */
export class TableView {
  readonly memory: WebAssembly.Memory | undefined;
  readonly bytes: Uint8Array;
  readonly columns: Columns;
  readonly #length: number;

  constructor({ store, offset, layout }: TableLocation) {
    const buffer = 'buffer' in store ? store.buffer : store;
    this.memory = 'buffer' in store ? store : undefined;
    this.bytes = new Uint8Array(buffer);
    this.columns = viewColumns(buffer, offset, layout.columns, layout.rows);
    this.#length = layout.rows;
  }

  /** Returns the function that runs one batch of `job`. */
  runner(
    job: RowJob,
    count: number,
    backBuffers: BackBuffers,
    args: unknown,
  ): (from: number, to: number) => void {
    const { columns, memory } = this;
    const next = job.buffered.length
      ? { ...columns, ...viewColumns(this.bytes.buffer, 0, backBuffers, this.#length) }
      : columns;
    const rows: KernelRows = { count, columns, next, memory };
    const copy = this.#copier(backBuffers, 'back');
    return (from, to) => {
      // A row that the job does not write keeps its value.
      copy(from, to);
      const result: unknown = job.work(rows, from, to, args);
      if (result instanceof Promise) throw new TypeError('rowJob: work must not be async');
    };
  }

  /** Copies the back buffers into the table. Swapping them would invalidate `table.columns`. */
  commit(backBuffers: BackBuffers, count: number): void {
    this.#copier(backBuffers, 'front')(0, count);
  }

  #copier(backBuffers: BackBuffers, into: 'back' | 'front'): (from: number, to: number) => void {
    const copies = Object.entries(backBuffers).map(([name, { type, offset: back }]) => {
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

/** The `rows` that the built-in jobs get, which include the kernels' memory if there is any. */
export interface KernelRows<S extends Schema = Schema> extends Rows<S> {
  readonly memory?: WebAssembly.Memory | undefined;
}
