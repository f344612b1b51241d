import { type CellList, describeCell, ENDED, ENTRIES_PER_CELL } from './cell-list';
import type { TreeCell } from './cell-tree';
import { UnsavableValue } from './cell-values';

/** Writes a root and all its descendants as a list. Throws if a cell keeps what cannot be saved. */
export function saveCells(root: TreeCell, isOfState: (object: object) => boolean): CellList {
  const list: unknown[] = [];
  let fault: { readonly at: number; readonly message: string } | undefined;
  const write = (cell: TreeCell): void => {
    if (cell.wasEnded || cell.subscription.closed) return void list.push(cell.kind, null, ENDED);
    const at = list.push(cell.kind, null, 0) - ENTRIES_PER_CELL;
    try {
      list[at + 1] = cell.save(isOfState);
    } catch (error) {
      if (!(error instanceof UnsavableValue)) throw error;
      // The system's name may lie further on in the list, so the error waits for the end.
      fault ??= { at, message: error.message };
    }
    for (let child = cell.firstChild; child; child = child.nextSibling) write(child);
    list[at + 2] = list.length - at - ENTRIES_PER_CELL;
  };
  write(root);
  if (fault) throw new TypeError(`${describeCell(list, fault.at)} ${fault.message}`);
  return list;
}
