import { clip, preview } from '../widgets';
import { changesBetween, differs, isTable, keysOf, partOf, type Path, summaryOf } from './parts';

/** One line of the tree. */
export interface Row {
  /** Stays the same from tick to tick, so that the row keeps the focus and stays open. */
  readonly id: string;
  readonly depth: number;
  readonly label: string;
  readonly text: string;
  /** Undefined for a row with nothing inside. */
  readonly isOpen?: boolean | undefined;
  readonly isChanged?: boolean;
  /** The field that the row shows, if it shows one. */
  readonly path?: Path;
}

/** A state, and the state of the tick before if that is known. */
export interface Comparison {
  readonly after: unknown;
  readonly before?: { readonly state: unknown } | undefined;
}

/** A value with more parts than this has them in groups, and more groups in groups of groups. */
const GROUP_SIZE = 50;
const MAX_ROWS = 500;
const MAX_CHANGES = 30;

/** Lists the rows of a state. Only the parts that are open get rows. */
export function outline({ after, before }: Comparison, open: ReadonlySet<string>): Row[] {
  const rows: Row[] = [];

  function addParts(value: unknown, old: unknown, path: Path, depth: number): void {
    const keys = keysOf(value);
    const addRange = (start: number, end: number, depth: number): void => {
      let size = 1;
      while (end - start > size * GROUP_SIZE) size *= GROUP_SIZE;
      for (let i = start; i < end && rows.length < MAX_ROWS; i += size) {
        if (size > 1) {
          const last = Math.min(i + size, end) - 1;
          const id = `${JSON.stringify(path)} ${i}+${size}`;
          rows.push({ id, depth, label: `${i}–${last}`, text: '', isOpen: open.has(id) });
          if (open.has(id)) addRange(i, last + 1, depth + 1);
          continue;
        }
        const key = keys.at(i)!;
        const [part, oldPart, partPath] = [partOf(value, key), partOf(old, key), [...path, key]];
        const id = JSON.stringify(partPath);
        const isOpen = keysOf(part).length ? open.has(id) : undefined;
        const isChanged = !!before && differs(oldPart, part);
        const label = isTable(value) ? `id ${key}` : clip(`${key}`, 40);
        const text =
          isChanged && isOpen === undefined ? describeChange(oldPart, part) : summaryOf(part);
        rows.push({ id, depth, label, text, isOpen, isChanged, path: partPath });
        if (isOpen) addParts(part, oldPart, partPath, depth + 1);
      }
    };
    addRange(0, keys.length, depth);
  }

  addParts(after, before?.state, [], 0);
  if (!rows.length)
    return [{ id: '[]', depth: 0, label: 'state', text: summaryOf(after), path: [] }];
  if (rows.length >= MAX_ROWS) rows.push(moreRow('Close a branch to see more.'));
  return rows;
}

/** Lists the first values that a tick changed. */
export function listChanges(before: unknown, after: unknown): Row[] {
  const rows: Row[] = [];
  for (const change of changesBetween(before, after)) {
    if (rows.length === MAX_CHANGES) return [...rows, moreRow('The tree marks the other changes.')];
    const { path } = change;
    const text = describeChange(change.before, change.after);
    rows.push({ id: JSON.stringify(path), depth: 0, label: nameOf(path), text, path });
  }
  return rows;
}

export function nameOf(path: Path): string {
  const steps = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`));
  return clip(steps.join('').replace(/^\./, '')) || 'state';
}

/** Two numbers are rounded to fit the line, unless the rounding would hide their difference. */
function describeChange(before: unknown, after: unknown): string {
  const areNumbers = typeof before === 'number' && typeof after === 'number';
  const show = areNumbers && preview(before) !== preview(after) ? preview : summaryOf;
  return [before, after].map((side) => (side === undefined ? 'nothing' : show(side))).join(' → ');
}

function moreRow(text: string): Row {
  return { id: 'more', depth: 0, label: '…', text };
}
