import { findDifference, show, showError, type Snapshot, snapshot } from '../values';
import { malformed, type Row } from './diagram';

/** What a row's marks stand for. */
export type Table<T> = Readonly<Record<string, T>>;

/** Something that a stream did. */
export type Notice =
  | { readonly kind: 'value'; readonly value: Snapshot }
  | { readonly kind: 'error'; readonly value: Snapshot; readonly error: unknown }
  | { readonly kind: 'complete' };

/** A mark's entry in the table. Without one, a digit is its number and any other mark itself. */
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

/** Translates between an output row's marks and what its stream did. */
export class Legend {
  /** What the marks stand for that the table does not explain. */
  readonly notes = new Set<string>();
  readonly #entries: Map<string, Snapshot>;
  /** Values without a mark, which `draw` has lent one. */
  readonly #lent = new Map<string, Snapshot>();
  readonly #spare: string[];

  /** @param taken - Marks that the diagram uses. */
  constructor(table: Table<unknown> = {}, taken: readonly string[] = []) {
    this.#entries = new Map(Object.entries(table).map(([mark, entry]) => [mark, snapshot(entry)]));
    this.#spare = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'
      .split('')
      .filter((mark) => !this.#entries.has(mark) && !taken.includes(mark));
  }

  matches(mark: string | undefined, notice: Notice | undefined): boolean {
    if (mark === undefined || !notice) return false;
    if (notice.kind === 'complete') return mark === '|';
    if (notice.kind === 'error' && !this.#entries.has('#')) return mark === '#';
    if (mark === '|' || (mark === '#') !== (notice.kind === 'error')) return false;
    return !findDifference(this.meaning(mark), notice.value);
  }

  meaning(mark: string): Snapshot {
    return this.#entries.has(mark) ? this.#entries.get(mark) : snapshot(valueOf(mark, undefined));
  }

  /** The mark for a notice: the expected one if that fits. */
  draw(notice: Notice, expected: string | undefined): string {
    if (this.matches(expected, notice)) return expected!;
    if (notice.kind === 'complete') return '|';
    if (notice.kind === 'error') {
      this.notes.add(`# = ${showError(notice.error)}`);
      return '#';
    }
    const { value } = notice;
    const known = [...this.#entries.keys(), show(value).replaceAll('"', '')].find(
      (mark) => /^[^-\s]$/u.test(mark) && !this.#spare.includes(mark) && this.matches(mark, notice),
    );
    if (known) return known;

    for (const [mark, lent] of this.#lent) if (!findDifference(lent, value)) return mark;
    const mark = this.#spare[this.#lent.size];
    if (mark) this.#lent.set(mark, value);
    this.notes.add(mark ? `${mark} = ${show(value)}` : '? = further values');
    return mark ?? '?';
  }
}
