import { defer, map, type OperatorFunction, takeWhile } from 'rxjs';
import { requireFunction } from '../../internal/validate';
import { requireTable, type Table, type ColumnTable } from './table';

/** The latest tick on which a table was stepped, and the subscriptions that stepped it. */
interface Round {
  readonly tick: unknown;
  readonly steppers: Set<symbol>;
}

const rounds = /* @__PURE__ */ new WeakMap<ColumnTable, Round>();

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
  const node = requireTable('stepTable', table);
  requireFunction('stepTable', 'step', step);
  const isLive = (): boolean => !node.disposed;

  return (ticks) =>
    defer(() => {
      const stepper = Symbol();
      return ticks.pipe(
        takeWhile(isLive),
        map((tick) => {
          keepPosesOnce(node, tick, stepper);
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
function keepPosesOnce(table: ColumnTable, tick: unknown, stepper: symbol): void {
  const round = rounds.get(table);
  const isSameTick = tick === table || (tick instanceof Object && tick === round?.tick);
  if (round && isSameTick && !round.steppers.has(stepper)) {
    round.steppers.add(stepper);
    return;
  }
  rounds.set(table, { tick, steppers: new Set([stepper]) });
  table.keepPoses();
}
