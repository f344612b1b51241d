import type { Observer } from 'rxjs';
import type { Timeline } from '../../loop/core';
import type { ScheduledEvent, TestHarness } from '../harness';
import type { ColumnEdit } from './control-rows';
import { malformed, type Row } from './diagram';
import { type Table, valueOf } from './legend';
import type { TimelinePaths } from './timeline-paths';

const FRACTIONS: Table<number> = { h: 0.5, q: 0.25 };

/** Whether a path names a timeline below the loop, whose speed is sampled once a tick. */
export function isGameChild(path: string): boolean {
  return !/^(loop$|real(\/|$))/.test(path);
}

/** Makes an event of each mark for which `read` returns an action. An empty column reads as "-". */
function eventsOf(
  { columns }: Row,
  columnMs: number,
  read: (mark: string, column: number) => (() => void) | undefined,
): ScheduledEvent[] {
  return columns.flatMap((marks, column) =>
    (marks.length ? marks : ['-']).flatMap((mark) => {
      const run = read(mark, column);
      return run ? [{ time: column * columnMs, run }] : [];
    }),
  );
}

/** The events of the `key`, `axis` and `stick` rows. */
export function controlEvents(
  edits: readonly ColumnEdit[],
  columnMs: number,
  harness: TestHarness,
): ScheduledEvent[] {
  return edits.flatMap(({ events }, column) =>
    events.map(({ control, value }) => ({
      time: column * columnMs,
      run: () => harness.send(control, value),
    })),
  );
}

/** The changes of speed in a `pause` or a `scale` row. */
export function speedEvents(row: Row, columnMs: number, paths: TimelinePaths): ScheduledEvent[] {
  if (row.name === 'real') malformed(row.label, undefined, 'real time has one speed');
  // The timeline is looked up each time, because a restart makes a fresh child.
  const timeline = (): Timeline => paths.find(row.name) as Timeline;
  let previous = '-';
  return eventsOf(row, columnMs, (mark) => {
    if (row.kind === 'scale') {
      return mark === '-' ? undefined : () => (timeline().scale = FRACTIONS[mark] ?? Number(mark));
    }
    if (mark === previous) return undefined;
    previous = mark;
    return () => timeline()[mark === '=' ? 'pause' : 'resume']('marbles');
  });
}

/** The values and the end of a `source` row. */
export function sourceEvents<T>(
  row: Row,
  columnMs: number,
  table: Table<T> | undefined,
  observer: Observer<{ value: T; timeStamp: number }>,
): ScheduledEvent[] {
  return eventsOf(row, columnMs, (mark, column) => {
    if (mark === '-') return undefined;
    if (mark === '|') return () => observer.complete();
    if (mark === '#') return () => observer.error(table?.['#'] ?? new Error(`${row.label} failed`));
    return () => observer.next({ value: valueOf(mark, table) as T, timeStamp: column * columnMs });
  });
}
