import { milliseconds } from '../harness';
import { findDifference, show, showError } from '../values';
import type { Row } from './diagram';
import type { Legend, Notice } from './legend';

/** What really happened in a row. */
export interface Recording {
  readonly legend: Legend;
  readonly columns: Notice[][];
}

interface Mismatch {
  readonly row: Row;
  readonly column: number;
  readonly mark: string | undefined;
  readonly notice: Notice | undefined;
}

type Line = readonly [label: string, text: string];

/** Throws unless each recording is as its row was drawn. */
export function judge(rows: readonly Row[], recordings: Map<Row, Recording>, span: number): void {
  const lines: Line[] = [];
  const notes: string[] = [];
  const errors: unknown[] = [];
  let first: Mismatch | undefined;

  for (const row of rows) {
    const recording = recordings.get(row);
    const mismatch = recording && findMismatch(row, recording);
    lines.push(...draw(row.label, row.columns));
    if (!mismatch) continue;
    if (!first || mismatch.column < first.column) first = mismatch;

    const { legend, columns } = recording;
    const actual = columns.map((notices, column) =>
      notices.map((notice, i) => legend.draw(notice, row.columns[column]![i])),
    );
    lines.push(...draw('  actual', actual), ['', `${' '.repeat(mismatch.column)}^`]);
    for (const notice of columns.flat()) if (notice.kind === 'error') errors.push(notice.error);
    notes.push(...[...legend.notes].map((note) => `  ${row.name}: ${note}`));
  }
  if (!first) return;

  const margin = Math.max(...lines.map(([label]) => label.length));
  const paragraphs = [
    `marbles: "${first.row.label}" differs at column ${first.column} ` +
      `(${milliseconds(first.column * span)}): ${explain(first, recordings.get(first.row)!.legend)}`,
    lines.map(([label, text]) => `  ${label.padEnd(margin)}  ${text}`.trimEnd()).join('\n'),
    notes.join('\n'),
  ];
  throw new Error(
    paragraphs.filter(Boolean).join('\n\n'),
    errors.length ? { cause: errors[0] } : {},
  );
}

function findMismatch(row: Row, { legend, columns }: Recording): Mismatch | undefined {
  for (const [column, marks] of row.columns.entries()) {
    const notices = columns[column]!;
    for (let i = 0; i < Math.max(marks.length, notices.length); i++) {
      const [mark, notice] = [marks[i], notices[i]];
      if (!legend.matches(mark, notice)) return { row, column, mark, notice };
    }
  }
  return undefined;
}

/** A row's lines: its own, and one more for each further mark in its fullest column. */
function draw(label: string, columns: readonly (readonly string[])[]): Line[] {
  const height = columns.reduce((most, { length }) => Math.max(most, length), 1);
  return Array.from({ length: height }, (_, i) => [
    i ? '' : label,
    columns.map((marks) => marks[i] ?? (i ? ' ' : '-')).join(''),
  ]);
}

function explain({ row, mark, notice }: Mismatch, legend: Legend): string {
  if (row.kind === 'ticks') return mark ? 'a tick is missing' : 'there is a tick too many';
  const isValue = mark !== undefined && mark !== '|' && mark !== '#';
  const ending = mark === '|' ? 'completion' : mark ? 'an error' : 'nothing';
  let expected = isValue ? show(legend.meaning(mark)) : ending;
  if (!notice) return `expected ${expected}, got nothing`;
  if (notice.kind === 'complete') return `expected ${expected}, got completion`;
  if (notice.kind === 'error') {
    if (mark === '#') expected = show(legend.meaning(mark));
    return `expected ${expected}, got the error ${showError(notice.error)}`;
  }
  const part = isValue ? findDifference(legend.meaning(mark), notice.value) : undefined;
  return part?.path
    ? `expected value${part.path} to be ${part.left}, got ${part.right}`
    : `expected ${expected}, got ${show(notice.value)}`;
}
