// Tables of numbers for crowds, stored as one typed array per column. memory/ has the heap, table/
// has the tables in it, and instancing/ turns their poses into matrices. Start at table/table.ts.

export { composeMatrices } from './instancing';
export { createHeap, type Heap, type HeapOptions } from './memory';
export {
  type Columns,
  type ColumnType,
  createTable,
  type PoseSchema,
  type PoseTable,
  type RowId,
  type RowValues,
  type Schema,
  stepTable,
  type Table,
  type TableOptions,
} from './table';
