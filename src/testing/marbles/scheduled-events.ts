import type { Observer } from 'rxjs';
import type { Timeline } from '../../loop/core';
import type { Cue, Rig } from '../harness';
import { malformed, type Row } from './diagram';
import { type Table, valueOf } from './legend';
import type { TimelinePaths } from './timeline-paths';

const FRACTIONS: Table<number> = { h: 0.5, q: 0.25 };

/** Whether a path names a timeline below the loop, whose speed is sampled once a tick. */
export function isGameChild(path: string): boolean {
  return !/^(loop$|real(\/|$))/.test(path);
}

/** A cue for each mark that `read` has something to do for. */
function cuesOf(
  { columns }: Row,
  span: number,
  read: (mark: string, column: number) => (() => void) | undefined,
): Cue[] {
  return columns.flatMap((marks, column) =>
    (marks.length ? marks : ['-']).flatMap((mark) => {
      const run = read(mark, column);
      return run ? [{ time: column * span, run }] : [];
    }),
  );
}

export function keyCues(row: Row, span: number, rig: Rig): Cue[] {
  let isDown = false;
  return cuesOf(row, span, (mark, column) => {
    if (mark === '-') return undefined;
    if (isDown !== (mark === '=' || mark === '^')) {
      malformed(row.label, column, `got "${mark}", but the key is ${isDown ? 'down' : 'up'}`);
    }
    isDown = mark === 'v' || mark === '=';
    return () => {
      if (mark === 'v' || mark === 'x') rig.send(row.name, 1);
      if (mark === '^' || mark === 'x') rig.send(row.name, 0);
    };
  });
}

/** The cues of a `pause` or a `scale` row. */
export function speedCues(row: Row, span: number, paths: TimelinePaths): Cue[] {
  if (row.name === 'real') malformed(row.label, undefined, 'real time has one speed');
  // Looked up each time, because a restart makes a fresh child.
  const timeline = (): Timeline => paths.find(row.name) as Timeline;
  let previous = '-';
  return cuesOf(row, span, (mark) => {
    if (row.kind === 'scale') {
      return mark === '-' ? undefined : () => (timeline().scale = FRACTIONS[mark] ?? Number(mark));
    }
    if (mark === previous) return undefined;
    previous = mark;
    return () => timeline()[mark === '=' ? 'pause' : 'resume']('marbles');
  });
}

export function sourceCues<T>(
  row: Row,
  span: number,
  table: Table<T> | undefined,
  observer: Observer<{ value: T; timeStamp: number }>,
): Cue[] {
  return cuesOf(row, span, (mark, column) => {
    if (mark === '-') return undefined;
    if (mark === '|') return () => observer.complete();
    if (mark === '#') return () => observer.error(table?.['#'] ?? new Error(`${row.label} failed`));
    return () => observer.next({ value: valueOf(mark, table) as T, timeStamp: column * span });
  });
}
