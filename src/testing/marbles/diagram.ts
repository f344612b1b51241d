import { requireString } from '../../internal/validate';

/** For each kind of row: whether it has a name, and the marks that it takes. */
const KINDS = {
  frames: { name: 'never', marks: /f/, hint: 'f' },
  ticks: { name: 'may', marks: /t/, hint: 't' },
  key: { name: 'must', marks: /[v^x=]/, hint: 'v (down), = (held), ^ (up) or x (tap)' },
  axis: { name: 'must', marks: /[^()|#]/, hint: '<, >, digits or the marks of its table' },
  stick: { name: 'must', marks: /[^()|#]/, hint: 'directions, digits or the marks of its table' },
  pause: { name: 'must', marks: /=/, hint: '=' },
  scale: { name: 'must', marks: /[\dhq]/, hint: 'a digit, h (half) or q (quarter)' },
  source: { name: 'must', marks: /[^()]/, hint: 'values stacked in a column, not groups' },
  output: { name: 'must', marks: /[^()]/, hint: 'values stacked in a column, not groups' },
  seat: { name: 'must', marks: /[^()|#]/, hint: 'inputs, ^ (join) or ! (leave)' },
} as const;

/** A row's kind and a name in double quotes, which is a JSON string and may hold anything. */
const QUOTED_LABEL = /^\s*\w+\s+"(?:[^"\\]|\\.)*"(?=\s)/;

export type Kind = keyof typeof KINDS;

export interface Row {
  readonly kind: Kind;
  /** Empty for the loop's frames and ticks. */
  readonly name: string;
  readonly label: string;
  /** Each column's marks, from the top down. Every row has the diagram's width. */
  readonly columns: string[][];
}

/** Throws the error for a fault in a diagram. Columns count from 0, as time does. */
export function malformed(label: string, column: number | undefined, problem: string): never {
  const place = column === undefined ? '' : `, column ${column}`;
  throw new SyntaxError(`marbles: row "${label}"${place}: ${problem}`);
}

/** Reads a diagram's rows, and checks what can be checked without the test. */
export function parseDiagram(diagram: string): Row[] {
  requireString('marbles', 'diagram', diagram);
  const lines = diagram.split(/\r?\n/).map(withoutComment);
  const rows: Row[] = [];
  let margin: number | undefined;

  for (const line of lines.filter(Boolean)) {
    const indent = line.search(/\S/);
    if (margin === undefined || indent < margin) {
      const { row, start } = readLabel(line);
      margin ??= start;
      if (start !== margin) malformed(row.label, 0, `it must start right below the first row's`);
      if (rows.some(({ label }) => label === row.label)) {
        malformed(row.label, undefined, 'there are two rows with this label');
      }
      rows.push(row);
    }
    addMarks(rows.at(-1)!, line.slice(margin));
  }

  const width = Math.max(...rows.map(({ columns }) => columns.length));
  for (const row of rows) {
    while (row.columns.length < width) row.columns.push([]);
    checkRow(row);
  }
  if (!rows.some(({ kind }) => kind === 'output')) {
    throw new SyntaxError('marbles: the diagram has no output row, so it expects nothing');
  }
  return rows;
}

/** A row's label. A name that is not one plain word is quoted. */
export function labelOf(kind: Kind, name: string): string {
  return `${kind} ${/[\s"]|^\/\//.test(name) ? JSON.stringify(name) : name}`.trim();
}

function withoutComment(line: string): string {
  const [label = ''] = QUOTED_LABEL.exec(line) ?? [];
  return (label + line.slice(label.length).replace(/(^|\s)\/\/.*/, '')).trimEnd();
}

function readName(kind: Kind, word: string): string {
  if (!word.startsWith('"')) return word;
  try {
    return JSON.parse(word) as string;
  } catch {
    return malformed(`${kind} ${word}`, undefined, 'a name in quotes must be a JSON string');
  }
}

function readLabel(line: string): { row: Row; start: number } {
  const words = [...line.matchAll(/"(?:[^"\\]|\\.)*"(?=\s)|\S+/g)];
  const [first, second = ''] = words.map(([word]) => word) as [string, string?];
  if (!Object.hasOwn(KINDS, first)) {
    const kinds = Object.keys(KINDS).join(', ');
    malformed(first, undefined, `a row starts with one of ${kinds}, or is indented to the columns`);
  }
  const kind = first as Kind;
  const rule = KINDS[kind].name;
  const isNamed =
    rule === 'must' || (rule === 'may' && !/^[-t]+$/.test(second) && words.length > 2);
  const name = isNamed ? readName(kind, second) : '';
  const start = words[isNamed ? 2 : 1]?.index;
  if (start === undefined) {
    malformed(first, undefined, `it needs ${isNamed ? 'a name, and then ' : ''}its columns`);
  }
  return { row: { kind, name, label: labelOf(kind, name), columns: [] }, start };
}

function addMarks({ kind, label, columns }: Row, text: string): void {
  const isAmountLine = (kind === 'axis' || kind === 'stick') && columns.length > 0;
  Array.from(text).forEach((mark, column) => {
    const stack = (columns[column] ??= []);
    if (mark === '-' || mark === ' ') return;
    if (mark === '\t') malformed(label, column, 'a tab has no fixed width; use spaces');
    const { marks, hint } = KINDS[kind];
    if (!marks.test(mark)) malformed(label, column, `got "${mark}", but this row takes ${hint}`);
    // An amount that an edit has left behind must not pass for a direction.
    if (isAmountLine && !stack.length)
      malformed(label, column, `"${mark}" has no direction above it`);
    stack.push(mark);
  });
}

function checkRow({ kind, label, columns }: Row): void {
  let ended = false;
  columns.forEach((marks, column) => {
    if (kind === 'frames' && !marks.length && (column === 0 || column === columns.length - 1)) {
      malformed(label, column, `the ${column ? 'last' : 'first'} column needs a frame`);
    }
    if (marks.length > 1 && ['frames', 'pause', 'scale'].includes(kind)) {
      malformed(label, column, 'this row takes one mark in a column');
    }
    for (const mark of marks) {
      if (ended) malformed(label, column, `"${mark}" comes after the stream's end`);
      ended = mark === '|' || mark === '#';
    }
  });
}
