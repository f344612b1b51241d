export { composeMatrices } from './instancing/compose-matrices';
export { createHeap, type Heap, type HeapOptions } from './memory/heap';
export type { RowId } from './table/row-ids';
export type { Columns, ColumnType, PoseSchema, RowValues, Schema } from './table/schema';
export { stepTable } from './table/step-table';
export { createTable, type PoseTable, type Table, type TableOptions } from './table/table';
