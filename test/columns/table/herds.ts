import fc from 'fast-check';
import {
  createHeap,
  createTable,
  type Heap,
  type Table,
  type TableOptions,
} from 'tickstream/columns';
import { requireTable, type ColumnTable } from '../../../src/columns/table/table';

export const columns = { hp: 'u8', lean: 'i16', tint: 'u32', mass: 'f64' } as const;
export const reversed = Object.fromEntries(Object.entries(columns).reverse());

export function createHerd(
  options: Partial<TableOptions> = {},
  heap: Heap = createHeap({ megabytes: 0.05, simd: false, shared: false }),
) {
  return requireTable('test', createTable(heap, { capacity: 6, pose: true, columns, ...options }));
}

export const history = fc.array(fc.nat(255), { maxLength: 30, size: 'max' });

/** Removes a row for each multiple of 3, and adds one for any other number. */
export function play(table: ColumnTable, steps: readonly number[]) {
  for (const n of steps) {
    if (n % 3 === 0) {
      if (table.count) table.remove(table.idAt((n / 3) % table.count));
    } else if (table.count < table.capacity) {
      table.add({ x: n, sz: -n, hp: n, lean: -n, tint: n * 0x01010101, mass: n / 7 });
    }
  }
  return table;
}

/** The live rows, as a user would read them. */
export function rowsOf(table: Table) {
  return Array.from({ length: table.count }, (_, row) => ({
    id: table.idAt(row),
    found: table.rowOf(table.idAt(row)),
    ...Object.fromEntries(Object.entries(table.columns).map(([name, all]) => [name, all[row]])),
  }));
}
