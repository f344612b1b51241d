export { composeMatrices } from './compose-matrices';
export { createHeap, type Heap, type HeapOptions } from './heap';
export type { RowId } from './row-ids';
export type { Columns, ColumnType, PoseSchema, RowValues, Schema } from './schema';
export { stepTable } from './step-table';
export { createTable, type PoseTable, type Table, type TableOptions } from './table';
