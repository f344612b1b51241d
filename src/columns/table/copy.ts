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
 * Copies the live rows of `from` into `to`, in their order, with the ids that `from` will hand out
 * next. `to` keeps its own previous poses, so call `keepPoses` before drawing it.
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
 * Copies a table onto a small heap of its own, so that the clone needs no `dispose`. The clone's
 * rows are drawn without blending until its first `keepPoses`.
 */
export function cloneTable(table: ReadableTable): ColumnTable {
  table.requireOwn('cloneTable');
  const { layout } = table;
  const clone = new ColumnTable(new WasmHeap(layout.bytes, false, false), layout);
  copyTable(table, clone);
  clone.previous?.x.fill(NaN);
  return clone;
}
