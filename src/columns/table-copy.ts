import { HeapNode } from './heap';
import { TableNode } from './table';
import { partsOf } from './table-parts';

/** Whether two tables have the same capacity, `pose` and columns, listed in any order. */
export function sameLayout(a: TableNode, b: TableNode): boolean {
  return a.layout === b.layout || partsOf(a).signature === partsOf(b).signature;
}

/**
 * Gives `to` the rows of `from`, in their order, and the ids that `from` will hand out next. Dead
 * rows are not copied, and `to` keeps its previous poses: call `keepPoses` before drawing it.
 */
export function copyTable(from: TableNode, to: TableNode): void {
  from.requireOwn('copyTable');
  to.requireOwn('copyTable');
  if (!sameLayout(from, to)) {
    throw new TypeError('copyTable: the tables differ in capacity, pose or columns');
  }
  const source = partsOf(from);
  const { head, columns } = partsOf(to);
  const live = source.live(from.count);
  // In most ticks no row comes or goes.
  from.ids.stamp ??= Symbol();
  if (to.ids.stamp !== from.ids.stamp) head.set(source.head);
  to.ids.stamp = from.ids.stamp;
  for (let i = 0; i < live.length; i++) columns[i]!.set(live[i]!);
}

/**
 * An equal table on a plain heap of its own, so it needs no `dispose`. Its rows are drawn without
 * blending until its first `keepPoses`.
 */
export function cloneTable(table: TableNode): TableNode {
  table.requireOwn('cloneTable');
  const { layout } = table;
  const clone = new TableNode(new HeapNode(layout.bytes, false, false), layout);
  copyTable(table, clone);
  clone.previous?.x.fill(NaN);
  return clone;
}
