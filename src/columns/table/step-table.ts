import { defer, map, type OperatorFunction, takeWhile } from 'rxjs';
import { requireFunction } from '../../internal/validate';
import { requireTable, type Table, type ColumnTable } from './table';

/** The latest tick on which a table was stepped, and the subscriptions that stepped it. */
interface LastStep {
  readonly tick: unknown;
  readonly subscriptions: Set<symbol>;
}

const lastSteps = /* @__PURE__ */ new WeakMap<ColumnTable, LastStep>();

/**
 * Ticks in, the table out. On each tick it keeps the poses as the previous ones, then lets `step`
 * change the columns in place.
 *
 *     ticks                      a       b       c
 *     stepTable(table, move)     table   table   table
 *       previous.x[0]            0       10      20
 *       columns.x[0]             10      20      30
 *
 * Several may step one table, in a row or in slots of their own on one timeline: only the first in
 * each tick keeps the poses. It completes once the table is disposed.
 */
export function stepTable<Rows extends Table, T>(
  table: Rows,
  step: (table: Rows, tick: T) => void = () => {},
): OperatorFunction<T, Rows> {
  const columnTable = requireTable('stepTable', table);
  requireFunction('stepTable', 'step', step);
  const isLive = (): boolean => !columnTable.disposed;

  return (ticks) =>
    defer(() => {
      const subscription = Symbol();
      return ticks.pipe(
        takeWhile(isLive),
        map((tick) => {
          keepPosesOnce(columnTable, tick, subscription);
          step(table, tick);
          return table;
        }),
        // The step itself may dispose of it.
        takeWhile(isLive),
      );
    });
}

/**
 * Keeps the poses, unless another `stepTable` has in this tick: keeping them again would take that
 * step's move out of the blend. Every slot gets the same tick object, and a `stepTable` that follows
 * another gets the table.
 */
function keepPosesOnce(table: ColumnTable, tick: unknown, subscription: symbol): void {
  const lastStep = lastSteps.get(table);
  const isSameTick = tick === table || (tick instanceof Object && tick === lastStep?.tick);
  if (lastStep && isSameTick && !lastStep.subscriptions.has(subscription)) {
    lastStep.subscriptions.add(subscription);
    return;
  }
  lastSteps.set(table, { tick, subscriptions: new Set([subscription]) });
  table.keepPoses();
}
