import { type CellList, describeCell, ENDED, ENTRIES_PER_CELL } from './cell-list';
import type { TreeCell } from './cell-tree';
import { UnsavableValue } from './cell-values';

/** Writes a root and all its descendants as a list. Throws if a cell keeps what cannot be saved. */
export function saveCells(root: TreeCell, isOfState: (object: object) => boolean): CellList {
  // A tree seldom changes much between two saves, and a list that need not grow is quicker to fill.
  const list = Array<unknown>(root.savedLength);
  let fault: { readonly at: number; readonly message: string } | undefined;
  /** Returns the position after the cell and its descendants. */
  const write = (cell: TreeCell, at: number): number => {
    let end = at + ENTRIES_PER_CELL;
    list[at] = cell.kind;
    if (cell.wasEnded || cell.subscription.closed) {
      list[at + 1] = null;
      list[at + 2] = ENDED;
      return end;
    }
    try {
      list[at + 1] = cell.savedConstant ?? cell.save(isOfState);
    } catch (error) {
      if (!(error instanceof UnsavableValue)) throw error;
      // The system's name may lie further on in the list, so the error waits for the end.
      fault ??= { at, message: error.message };
    }
    for (let child = cell.firstChild; child; child = child.nextSibling) end = write(child, end);
    list[at + 2] = end - at - ENTRIES_PER_CELL;
    return end;
  };
  root.savedLength = list.length = write(root, 0);
  if (fault) throw new TypeError(`${describeCell(list, fault.at)} ${fault.message}`);
  return list;
}
