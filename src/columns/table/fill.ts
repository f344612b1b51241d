import { describe } from '../../internal/validate';
import { idInPages, type IdPages, IDS_PER_PAGE, idSpan } from './id-pages';
import { valueRule } from './schema';
import { MAX_ID } from './serialize';
import type { TableSnapshot } from './snapshot';

/**
 * Overwrites a snapshot with some of a table's rows, under their own ids. The free list is made up
 * from the other slots, so it says nothing of the rows that were left out.
 *
 * @param valueAt - Returns a row's value in a column, or undefined for that of a new row.
 */
export function fillSnapshot(
  snapshot: TableSnapshot,
  ids: readonly unknown[],
  valueAt: (row: number, column: string) => number | undefined,
): TableSnapshot {
  const { layout, capacity } = snapshot;
  snapshot.reset(ids.length, pagesStartingWith(ids, capacity));
  for (const [name, { type }] of Object.entries(layout.columns)) {
    const column = snapshot.columns[name]!;
    const { initial, min, max, isInteger } = valueRule(name, type, !!layout.previous);
    for (let row = 0; row < ids.length; row++) {
      const value = valueAt(row, name) ?? initial;
      // A value that was rounded past the end of an integer's range would wrap around.
      column[row] = isInteger ? Math.min(Math.max(Math.round(value), min), max) : value;
    }
  }
  return snapshot;
}

/** Starts from the ids of a new table, and swaps each row's slot into its place. */
function pagesStartingWith(ids: readonly unknown[], capacity: number): IdPages {
  const span = idSpan(capacity);
  const pages: (Float64Array | undefined)[] = [];
  const movedSlots = new Map<number, number>();
  const place = (position: number, id: number): void => {
    const index = Math.floor(position / IDS_PER_PAGE);
    const start = index * IDS_PER_PAGE;
    const length = Math.min(capacity - start, IDS_PER_PAGE);
    pages[index] ??= new Float64Array(length).map((_, offset) => span + start + offset);
    pages[index][position - start] = id;
    movedSlots.set(id % span, position);
  };

  ids.forEach((id, row) => {
    const isId = typeof id === 'number' && Number.isInteger(id) && id >= span && id <= MAX_ID;
    const from = isId ? (movedSlots.get(id % span) ?? id % span) : -1;
    if (!isId || from < row || from >= capacity)
      throw new RangeError(`row ${row} of this table cannot have the id ${describe(id)}`);
    place(from, idInPages(pages, row, span));
    place(row, id);
  });
  return pages;
}
