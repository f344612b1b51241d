import { doubleQuoted, escapeUnits } from './literals';

export interface DrawnRow {
  readonly kind: 'key' | 'axis' | 'stick' | 'output';
  readonly name: string;
  /** Each column's marks, from the top down. */
  readonly columns: readonly (readonly string[])[];
}

const RULER_LABEL = '// tick';
const RULER_SPACING_TICKS = 10;

/** The rows as a template literal, under a ruler with the ticks' numbers. */
export function diagramLiteral(
  rows: readonly DrawnRow[],
  firstTick: number,
  indent: string,
): string {
  const lines = [
    [RULER_LABEL, ruler(firstTick, rows[0]!.columns.length)],
    ...rows.flatMap(linesOf),
  ];
  const margin = lines.reduce((most, [label]) => Math.max(most, label!.length), 0);
  const text = lines
    .map(([label, marks]) => `${indent}${label!.padEnd(margin)}  ${marks}`.trimEnd())
    .join('\n');
  // In a raw literal, a name's escapes are as wide in the file as in the diagram.
  return `${text.includes('\\') ? 'String.raw' : ''}\`\n${text}\n${indent}\``;
}

/** A name as a row's label has it. The result holds nothing that would end a template literal. */
export function nameInDiagram(name: string): string {
  if (/^[\w.:-]+(\/[\w.:-]+)*$/.test(name)) return name;
  return doubleQuoted(name).replace(/`|\$(?=\{)/g, escapeUnits);
}

function linesOf({ kind, name, columns }: DrawnRow): string[][] {
  const height = Math.max(1, ...columns.map(({ length }) => length));
  return Array.from({ length: height }, (_, line) => [
    line ? '' : `${kind} ${nameInDiagram(name)}`,
    columns.map((marks) => marks[line] ?? (line ? ' ' : '-')).join(''),
  ]);
}

/** Each number starts above the column of its tick. */
function ruler(firstTick: number, width: number): string {
  let text = String(firstTick);
  for (let column = 1; column < width; column++) {
    const tick = firstTick + column;
    if (tick % RULER_SPACING_TICKS === 0 && column > text.length) text = text.padEnd(column) + tick;
  }
  return text;
}
