import { map, type OperatorFunction, pipe, takeWhile } from 'rxjs';
import { requireFunction } from '../internal/check';
import { requireTable, type Table } from './table';

/**
 * Ticks in, the table out. On each tick it keeps the poses as the previous ones, then lets `step`
 * change the columns in place.
 *
 *     ticks                      a       b       c
 *     stepTable(table, move)     table   table   table
 *       previous.x[0]            0       10      20
 *       columns.x[0]             10      20      30
 *
 * Use it once a tick for each table, and add further systems with `tap` after it: a second
 * `stepTable` would keep poses that have already moved. It completes once the table is disposed.
 */
export function stepTable<Rows extends Table, T>(
  table: Rows,
  step: (table: Rows, tick: T) => void = () => {},
): OperatorFunction<T, Rows> {
  const node = requireTable('stepTable', table);
  requireFunction('stepTable', 'step', step);
  const isLive = (): boolean => !node.disposed;

  return pipe(
    takeWhile<T>(isLive),
    map((tick) => {
      node.keepPoses();
      step(table, tick);
      return table;
    }),
    // The step itself may dispose of it.
    takeWhile<Rows>(isLive),
  );
}
