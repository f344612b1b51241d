import { defer, map, type OperatorFunction, takeWhile } from 'rxjs';
import { requireFunction } from '../../internal/validate';
import { type ColumnTable, requireTable, type Table } from './table';

/** The latest tick on which a table was stepped, and the subscriptions that stepped it. */
interface LastStep {
  readonly tick: unknown;
  readonly subscriptions: Set<symbol>;
}

const lastSteps = /* @__PURE__ */ new WeakMap<ColumnTable, LastStep>();

/**
 * Steps a table on each tick, and emits the table. The operator first copies the poses into
 * `previous`, and then lets `step` change the columns in place.
 *
 *     ticks                      a       b       c
 *     stepTable(table, move)     table   table   table
 *       previous.x[0]            0       10      20
 *       columns.x[0]             10      20      30
 *
 * Several `stepTable` operators may step one table, either in one pipe or in their own slots on one
 * timeline. Only the first in each tick copies the poses. The output completes once the table is
 * disposed.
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
        // `step` itself may dispose of the table.
        takeWhile(isLive),
      );
    });
}

/**
 * Calls `keepPoses`, unless another `stepTable` already has in this tick. A second call would take
 * the first step's move out of the blend.
 *
 * Two signs mark the same tick: every slot gets the same tick object, and a `stepTable` that
 * follows another in a pipe gets the table as its tick.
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
