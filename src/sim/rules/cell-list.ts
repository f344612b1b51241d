// The saved form of a tree of cells: one flat list, parents first, with three entries for each
// cell.
//
//     kind, data, size        size is how many entries the cell's descendants take up after it
//
// A flat list is as shallow for a long pipeline as for a short one, and lets a load skip a subtree.

export type CellList = readonly unknown[];

export const ENTRIES_PER_CELL = 3;
/** The size of a cell whose subscription has ended. The cell stays, to keep its siblings' positions. */
export const ENDED = -1;
/** The data of an ended cell that has not really ended, but that a client is not sent. */
const WITHHELD = true;
export const BRANCH = 'branch';

/** Kinds whose branches are separate systems, so that a name in one says nothing about another. */
const FORKS = /^(merge|concat|race)\(/;

export function kindAt(list: CellList, at: number): string {
  return list[at] as string;
}

export function dataAt(list: CellList, at: number): unknown {
  return list[at + 1];
}

export function hasEnded(list: CellList, at: number): boolean {
  return list[at + 2] === ENDED;
}

/** The position after a cell and its descendants. */
export function endOf(list: CellList, at: number): number {
  return at + ENTRIES_PER_CELL + Math.max(0, list[at + 2] as number);
}

/** The positions of a cell's children. */
export function childrenOf(list: CellList, at: number): number[] {
  const children: number[] = [];
  for (let child = at + ENTRIES_PER_CELL; child < endOf(list, at); child = endOf(list, child))
    children.push(child);
  return children;
}

/** Whether `withholdCells` has left the cell out. A load makes such a cell inert. */
export function isWithheld(list: CellList, at: number): boolean {
  return hasEnded(list, at) && dataAt(list, at) === WITHHELD;
}

/**
 * Leaves out the data and the descendants of each cell whose data passes a test. A branch is dropped
 * whole, as it is when it ends. Returns the same list if no cell passes.
 */
export function withholdCells(list: CellList, isSecret: (data: unknown) => boolean): CellList {
  let first = 0;
  while (first < list.length && !isSecret(dataAt(list, first))) first += ENTRIES_PER_CELL;
  if (first >= list.length) return list;

  const cut: unknown[] = [];
  const write = (at: number): void => {
    const [kind, data] = [kindAt(list, at), dataAt(list, at)];
    if (isSecret(data)) {
      if (kind !== BRANCH) cut.push(kind, WITHHELD, ENDED);
      return;
    }
    const end = cut.push(kind, data, ENDED);
    if (hasEnded(list, at)) return;
    for (const child of childrenOf(list, at)) write(child);
    cut[end - 1] = cut.length - end;
  };
  write(0);
  return cut;
}

/** Whether foreign data has the shape of a list with one root. */
export function isCellList(list: unknown): list is CellList {
  if (!Array.isArray(list) || !list.length) return false;
  const ends = [list.length];
  for (let at = 0; at < list.length; at += ENTRIES_PER_CELL) {
    const size: unknown = list[at + 2];
    const isSize =
      size === ENDED || (typeof size === 'number' && size >= 0 && size % ENTRIES_PER_CELL === 0);
    while (ends.at(-1) === at) ends.pop();
    if (typeof list[at] !== 'string' || !isSize || endOf(list, at) > ends.at(-1)!) return false;
    ends.push(endOf(list, at));
  }
  return endOf(list, 0) === list.length;
}

/**
 * Names the system that a cell belongs to, as in `"player" of rules`. A pipeline's name is that of
 * its slot, so this looks for the named slot that is nearest to the cell.
 */
export function systemAt(list: CellList, at: number): string {
  const root = kindAt(list, 0);
  let isPastFork = false;
  for (let above = at; above > 0; above -= ENTRIES_PER_CELL) {
    if (endOf(list, above) <= at) continue;
    isPastFork ||= above < at && FORKS.test(kindAt(list, above));
    // Beyond a fork lie other systems. Only a script runs all that is inside it in its own slot.
    if (isPastFork && kindAt(list, above) !== 'script') continue;
    for (let below = above; below < endOf(list, above); below += ENTRIES_PER_CELL) {
      const name = /^ticks (".*")$/.exec(kindAt(list, below))?.[1];
      if (name) return `${name} of ${root}`;
    }
  }
  return root;
}

/** Names a cell by its operator and its system, as in `scan in "player" of rules`. */
export function describeCell(list: CellList, at: number): string {
  if (at === 0) return kindAt(list, 0);
  // A branch holds what its operator has to keep, such as the value that `mergeMap` projected.
  let operator = at;
  while (kindAt(list, operator) === BRANCH || endOf(list, operator) <= at)
    operator -= ENTRIES_PER_CELL;
  return `${kindAt(list, operator)} in ${systemAt(list, operator)}`;
}
