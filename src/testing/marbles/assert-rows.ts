import { findDifference, show, showError } from '../values';
import type { Row } from './diagram';
import type { Legend, StreamEvent } from './legend';

/** The notifications that a row's stream really sent, by column. */
export interface Recording {
  readonly legend: Legend;
  /** The row's marks, as the legend knows them. */
  readonly expected: readonly (readonly string[])[];
  readonly columns: StreamEvent[][];
}

interface Mismatch {
  readonly row: Row;
  readonly column: number;
  readonly mark: string | undefined;
  readonly event: StreamEvent | undefined;
}

type Line = readonly [label: string, text: string];

/**
 * Throws an error with both diagrams, unless each recording matches its row.
 *
 * @param placeOf - Names a column for the error's message.
 */
export function assertRows(
  rows: readonly Row[],
  recordings: Map<Row, Recording>,
  placeOf: (column: number) => string,
): void {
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

    const { legend, expected, columns } = recording;
    const actual = columns.map((events, column) =>
      events.map((event, i) => legend.draw(event, expected[column]![i])),
    );
    lines.push(...draw('  actual', actual), ['', `${' '.repeat(mismatch.column)}^`]);
    for (const event of columns.flat()) if (event.kind === 'error') errors.push(event.error);
    notes.push(...[...legend.notes].map((note) => `  ${row.name}: ${note}`));
  }
  if (!first) return;

  const margin = Math.max(...lines.map(([label]) => label.length));
  const paragraphs = [
    `marbles: "${first.row.label}" differs at ${placeOf(first.column)}: ` +
      explain(first, recordings.get(first.row)!.legend),
    lines.map(([label, text]) => `  ${label.padEnd(margin)}  ${text}`.trimEnd()).join('\n'),
    notes.join('\n'),
  ];
  throw new Error(
    paragraphs.filter(Boolean).join('\n\n'),
    errors.length ? { cause: errors[0] } : {},
  );
}

function findMismatch(row: Row, { legend, expected, columns }: Recording): Mismatch | undefined {
  for (const [column, marks] of expected.entries()) {
    const events = columns[column]!;
    for (let i = 0; i < Math.max(marks.length, events.length); i++) {
      const [mark, event] = [marks[i], events[i]];
      if (!legend.matches(mark, event)) return { row, column, mark, event };
    }
  }
  return undefined;
}

/** Draws a row as lines of text. Marks that share a column are stacked on further lines. */
function draw(label: string, columns: readonly (readonly string[])[]): Line[] {
  const height = columns.reduce((most, { length }) => Math.max(most, length), 1);
  return Array.from({ length: height }, (_, i) => [
    i ? '' : label,
    columns.map((marks) => marks[i] ?? (i ? ' ' : '-')).join(''),
  ]);
}

function explain({ row, mark, event }: Mismatch, legend: Legend): string {
  if (row.kind === 'ticks') return mark ? 'a tick is missing' : 'there is a tick too many';
  const isValue = mark !== undefined && mark !== '|' && mark !== '#';
  const ending = mark === '|' ? 'completion' : mark ? 'an error' : 'nothing';
  let expected = isValue ? show(legend.meaning(mark)) : ending;
  if (!event) return `expected ${expected}, got nothing`;
  if (event.kind === 'complete') return `expected ${expected}, got completion`;
  if (event.kind === 'error') {
    if (mark === '#') expected = show(legend.meaning(mark));
    return `expected ${expected}, got the error ${showError(event.error)}`;
  }
  const part = isValue ? findDifference(legend.meaning(mark), event.value) : undefined;
  return part?.path
    ? `expected value${part.path} to be ${part.left}, got ${part.right}`
    : `expected ${expected}, got ${show(event.value)}`;
}
