// A table stores rows as one typed array per column, and gives each row a stable id. Start at
// table.ts. For simulations, snapshot.ts, hash.ts and serialize.ts save, hash and send a table.

export { cloneTable, copyTable, sameLayout } from './copy';
export { fillSnapshot } from './fill';
export { hashTable } from './hash';
export { idSpan } from './id-pages';
export {
  columnBytes,
  type ColumnLocation,
  type ColumnLocations,
  type Layout,
  viewColumns,
} from './layout';
export type { RowId } from './row-ids';
export {
  ARRAY_CONSTRUCTORS,
  type Columns,
  type ColumnType,
  POSE_NAMES,
  type PoseSchema,
  type RowValues,
  type Schema,
} from './schema';
export { tableFromData, tableToData } from './serialize';
export { allIdsOf, isTable, type ReadableTable, snapshotTable, TableSnapshot } from './snapshot';
export { stepTable } from './step-table';
export {
  ColumnTable,
  createTable,
  type PoseTable,
  requireTable,
  type Table,
  type TableOptions,
} from './table';
