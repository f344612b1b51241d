import { findDifference, show, showError, type Snapshot, snapshot } from '../values';
import { malformed, type Row } from './diagram';

/** The value that each of a row's marks stands for. */
export type Table<T> = Readonly<Record<string, T>>;

/** A value, error or completion that a stream sent. */
export type StreamEvent =
  | { readonly kind: 'value'; readonly value: Snapshot }
  | { readonly kind: 'error'; readonly value: Snapshot; readonly error: unknown }
  | { readonly kind: 'complete' };

/**
 * Looks a mark up in the table. Without an entry, a digit is its number and any other mark itself.
 */
export function valueOf(mark: string, table: Table<unknown> | undefined): unknown {
  if (table && Object.hasOwn(table, mark)) return table[mark];
  return /\d/.test(mark) ? Number(mark) : mark;
}

/** Checks that a table covers a row, digits aside. */
export function requireEntries({ label, columns }: Row, table: Table<unknown>): void {
  columns.forEach((marks, column) => {
    const stray = marks.find((mark) => !/[\d|#]/.test(mark) && !Object.hasOwn(table, mark));
    if (stray) malformed(label, column, `"${stray}" is not in the row's table of values`);
  });
}

/** The mark that stands for the next value of a row's list. */
export const LISTED = '*';

/** Gives each `*` of a row a number, and makes the list a table of those numbered marks. */
export function numberListed(
  { label, columns }: Row,
  list: readonly unknown[],
): { marks: string[][]; table: Table<unknown> } {
  let count = 0;
  const marks = columns.map((stack) =>
    stack.map((mark) => (mark === LISTED ? mark + count++ : mark)),
  );
  if (count !== list.length) {
    malformed(
      label,
      undefined,
      `it has ${count} of "${LISTED}", but its list has ${list.length} values`,
    );
  }
  return { marks, table: Object.fromEntries(list.map((value, i) => [LISTED + i, value])) };
}

/** Translates between an output row's marks and its stream's notifications. */
export class Legend {
  /** Footnotes for a failure's diagram, which explain the marks that are not in the table. */
  readonly notes = new Set<string>();
  readonly #entries: Map<string, Snapshot>;
  /** The marks that `draw` has assigned to values that had none. */
  readonly #assigned = new Map<string, Snapshot>();
  readonly #freeMarks: string[];

  /** @param taken - Marks that the diagram uses. */
  constructor(table: Table<unknown> = {}, taken: readonly string[] = []) {
    this.#entries = new Map(Object.entries(table).map(([mark, entry]) => [mark, snapshot(entry)]));
    this.#freeMarks = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'
      .split('')
      .filter((mark) => !this.#entries.has(mark) && !taken.includes(mark));
  }

  matches(mark: string | undefined, event: StreamEvent | undefined): boolean {
    if (mark === undefined || !event) return false;
    if (event.kind === 'complete') return mark === '|';
    if (event.kind === 'error' && !this.#entries.has('#')) return mark === '#';
    if (mark === '|' || (mark === '#') !== (event.kind === 'error')) return false;
    return !findDifference(this.meaning(mark), event.value);
  }

  meaning(mark: string): Snapshot {
    return this.#entries.has(mark) ? this.#entries.get(mark) : snapshot(valueOf(mark, undefined));
  }

  /** Chooses a mark for a notification, and prefers the expected mark if that matches. */
  draw(event: StreamEvent, expected: string | undefined): string {
    if (this.matches(expected, event)) return expected!.startsWith(LISTED) ? LISTED : expected!;
    if (event.kind === 'complete') return '|';
    if (event.kind === 'error') {
      this.notes.add(`# = ${showError(event.error)}`);
      return '#';
    }
    const { value } = event;
    const known = [...this.#entries.keys(), show(value).replaceAll('"', '')].find(
      (mark) =>
        /^[^-\s]$/u.test(mark) && !this.#freeMarks.includes(mark) && this.matches(mark, event),
    );
    if (known) return known;

    for (const [mark, assigned] of this.#assigned)
      if (!findDifference(assigned, value)) return mark;
    const mark = this.#freeMarks[this.#assigned.size];
    if (mark) this.#assigned.set(mark, value);
    this.notes.add(mark ? `${mark} = ${show(value)}` : '? = further values');
    return mark ?? '?';
  }
}
