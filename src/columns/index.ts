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
