import {
  describe,
  requireFinite,
  requireKnownOptions,
  requireObject,
} from '../../internal/validate';
import { type ControlEvent, isRelative } from '../../input/controls';
import { edgesOfMarks, marksOfPush, type Push, pushOfMarks } from './control-marks';
import { edgesOf, levelsOf, restingTrack, type Track } from './control-tracks';
import { malformed, type Row } from './diagram';
import type { Table } from './legend';

type ControlTable = Table<number | { readonly x: number; readonly y: number }>;

/** The exact values of the marks of `axis` and `stick` rows, under each row's name. */
export type ControlTables = Readonly<Record<string, ControlTable>>;

/** How one column's input differs from a recording's. */
export interface ColumnEdit {
  /** The controls whose recorded events are left out. */
  readonly dropped: Set<string>;
  /** The events to send instead. */
  readonly events: ControlEvent[];
}

/** The input of the ticks that a diagram covers. */
export interface RecordedInput {
  readonly tracks: ReadonlyMap<string, Track>;
  /** How many of the columns the recording has. Later ones are always sent as they are drawn. */
  readonly length: number;
}

const HINTS = {
  axis: 'an axis takes < or >, a digit from 1 to 9, or the first above the second',
  stick: 'a stick takes one of < > ^ v 7 9 1 3, and below it perhaps a digit from 1 to 9',
};

export function isControlRow({ kind }: Row): boolean {
  return kind === 'key' || kind === 'axis' || kind === 'stick';
}

export function controlsOf({ kind, name }: Row): string[] {
  return kind === 'stick' ? [`${name}X`, `${name}Y`] : [name];
}

/** Checks that no control has two rows, and that each table fits a row. */
export function requireControlRows(rows: readonly Row[], tables: ControlTables): void {
  const labels = new Map<string, string>();
  for (const row of rows.filter(isControlRow)) {
    for (const control of controlsOf(row)) {
      const other = labels.get(control);
      if (other) malformed(row.label, undefined, `the row "${other}" draws ${control} too`);
      labels.set(control, row.label);
    }
  }
  requireObject('marbles', 'values', tables);
  for (const [name, table] of Object.entries(tables)) {
    const row = rows.find((each) => each.name === name && ['axis', 'stick'].includes(each.kind));
    if (!row)
      throw new TypeError(`marbles: values has ${describe(name)}, which is no axis or stick row`);
    requireObject('marbles', `values.${name}`, table);
    for (const [mark, entry] of Object.entries(table)) {
      const path = `values.${name}.${mark}`;
      if (row.kind === 'axis') requireFinite('marbles', path, entry as number);
      else requireStickValue(path, entry as { x: number; y: number });
    }
  }
}

function requireStickValue(path: string, value: { x: number; y: number }): void {
  requireObject('marbles', path, value);
  requireKnownOptions(`marbles: ${path}`, value, ['x', 'y']);
  requireFinite('marbles', `${path}.x`, value.x);
  requireFinite('marbles', `${path}.y`, value.y);
}

/**
 * Compares control rows with what was recorded, and says what to change in each column. Where a
 * column is what the recording would be drawn as, the recorded events stay as they are.
 */
export function planInput(
  rows: readonly Row[],
  tables: ControlTables,
  recorded?: RecordedInput,
): ColumnEdit[] {
  const width = rows[0]!.columns.length;
  const edits = rows[0]!.columns.map((): ColumnEdit => ({ dropped: new Set(), events: [] }));
  for (const row of rows.filter(isControlRow)) {
    const tracks = controlsOf(row).map(
      (control) => recorded?.tracks.get(control) ?? restingTrack(control, width),
    );
    const table = Object.hasOwn(tables, row.name) ? tables[row.name]! : {};
    if (row.kind === 'key') planKey(row, tracks[0]!, recorded, edits);
    else planPushes(row, table, tracks, recorded?.length ?? 0, edits);
  }
  return edits;
}

function planKey(
  row: Row,
  track: Track,
  recorded: RecordedInput | undefined,
  edits: readonly ColumnEdit[],
): void {
  const { control } = track;
  const startsDown = !!recorded && ['=', '^'].includes(row.columns[0]![0]!);
  const recordedEdges = edgesOf(track);
  let [drawnLevel, recordedLevel] = [Number(startsDown), Number(!!track.start)];

  for (const [column, edges] of edgesOfMarks(row, startsDown).entries()) {
    const { dropped, events } = edits[column]!;
    const startsAlike = drawnLevel === recordedLevel;
    if (column === 0 && !startsAlike) {
      events.push({ control, value: drawnLevel, ...(startsDown && { alreadyDown: true }) });
    }
    const isRecorded = column < (recorded?.length ?? 0);
    if (!isRecorded || !startsAlike || edges.length !== recordedEdges[column]!.length) {
      dropped.add(control);
      events.push(...edges.map((value) => ({ control, value })));
    }
    drawnLevel = edges.at(-1) ?? drawnLevel;
    recordedLevel = recordedEdges[column]!.at(-1) ?? recordedLevel;
  }
}

function planPushes(
  row: Row,
  table: ControlTable,
  tracks: readonly Track[],
  recordedColumns: number,
  edits: readonly ColumnEdit[],
): void {
  const levels = tracks.map(levelsOf);
  const current = tracks.map(({ start }) => start);
  for (const [column, { dropped, events }] of edits.entries()) {
    const recorded = levels.map((each) => each[column]!);
    const push = readPush(row, column, table, recorded);
    for (const [i, { control, columns }] of tracks.entries()) {
      const value = push[i]!;
      const staysRecorded =
        push === recorded && column < recordedColumns && columns[column]!.length;
      if (!staysRecorded) {
        if (columns[column]!.length) dropped.add(control);
        if (value !== current[i]) events.push({ control, value });
      }
      if (!isRelative(control)) current[i] = value;
    }
  }
}

/** The push that a column draws. That is `recorded` itself, if the two agree. */
function readPush(row: Row, column: number, table: ControlTable, recorded: Push): Push {
  const marks = row.columns[column]!;
  if (marks.length === 1 && Object.hasOwn(table, marks[0]!)) {
    const entry = table[marks[0]!]!;
    const exact = typeof entry === 'number' ? [entry] : [entry.x, entry.y];
    return exact.every((part, i) => part === recorded[i]) ? recorded : exact;
  }
  const kind = row.kind as 'axis' | 'stick';
  const control = controlsOf(row)[0]!;
  const push =
    pushOfMarks(kind, control, marks) ??
    malformed(
      row.label,
      column,
      `got "${marks.join('')}", which is not in values, and ${HINTS[kind]}`,
    );
  return marksOfPush(control, push).join() === marksOfPush(control, recorded).join()
    ? recorded
    : push;
}
