import { WasmHeap } from '../memory';
import { layoutSignature } from './layout';
import { copyRows } from './live-rows';
import type { ReadableTable } from './snapshot';
import { ColumnTable } from './table';

/** Whether two tables have the same capacity, `pose` and columns, listed in any order. */
export function sameLayout(a: ReadableTable, b: ReadableTable): boolean {
  return a.layout === b.layout || layoutSignature(a.layout) === layoutSignature(b.layout);
}

/**
 * Gives `to` the rows of `from`, in their order, and the ids that `from` will hand out next. Dead
 * rows are not copied, and `to` keeps its previous poses: call `keepPoses` before drawing it.
 */
export function copyTable(from: ReadableTable, to: ColumnTable): void {
  from.requireOwn('copyTable');
  to.requireOwn('copyTable');
  if (!sameLayout(from, to)) {
    throw new TypeError('copyTable: the tables differ in capacity, pose or columns');
  }
  to.ids.load(from.count, from.idPages);
  copyRows(from, to);
}

/**
 * An equal table on a plain heap of its own, so it needs no `dispose`. Its rows are drawn without
 * blending until its first `keepPoses`.
 */
export function cloneTable(table: ReadableTable): ColumnTable {
  table.requireOwn('cloneTable');
  const { layout } = table;
  const clone = new ColumnTable(new WasmHeap(layout.bytes, false, false), layout);
  copyTable(table, clone);
  clone.previous?.x.fill(NaN);
  return clone;
}
