import type { Heap } from '../memory';
import type { RowId } from './row-ids';
import type { Columns, PoseSchema, RowValues, Schema } from './schema';

export interface TableOptions<S extends Schema = Schema> {
  /** The most rows that it can hold. */
  capacity: number;
  /** Adds the f32 columns `x y z`, `qx qy qz qw` and `sx sy sz`, and their previous values. */
  pose?: boolean;
  /** The type of each column, by name. */
  columns?: S;
}

/** Rows of numbers, stored as one typed array a column. Rows 0 to `count - 1` are in use. */
export interface Table<S extends Schema = Schema> {
  readonly heap: Heap;
  readonly capacity: number;
  readonly count: number;
  /** Read and write them freely, by row, until `dispose`. They are longer than `count`. */
  readonly columns: Columns<S>;
  /** The poses as of the last `keepPoses`. A row whose `x` is NaN here is not blended. */
  readonly previous: Columns<PoseSchema> | undefined;

  /** Adds a last row. Columns left out are 0, and the pose is the identity. */
  add(values?: RowValues<S>): RowId;
  /** Removes a row, and moves the last one into its place. */
  remove(id: RowId): void;
  has(id: RowId): boolean;
  /** Where a row is now. A `remove` may change that. */
  rowOf(id: RowId): number;
  idAt(row: number): RowId;
  /** Removes every row. */
  clear(): void;
  /** Sets values, and has the row drawn without blending until the next `keepPoses`. */
  teleport(id: RowId, values?: RowValues<S>): void;
  /** Makes the current poses the previous ones. `stepTable` calls it on each tick. */
  keepPoses(): void;
  /** Gives the table's space back to the heap. Drop any column that you still hold. */
  dispose(): void;
}

/** A table made with `pose: true`. `S` is its other columns. */
export interface PoseTable<S extends Schema = {}> extends Table<S & PoseSchema> {
  readonly previous: Columns<PoseSchema>;
}
