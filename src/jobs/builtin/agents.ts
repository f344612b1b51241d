import { type MonoTypeOperatorFunction, pipe, takeWhile, tap } from 'rxjs';
import { fail, requireFunction } from '../../internal/validate';
import { requireTable, type RowId, type Schema, type Table } from '../../columns/table';
import { type RowJob, rowJob, type Rows } from '../definition';

/**
 * Makes a row job in which each agent decides for itself. An agent may read any row of `columns`,
 * and writes its intent to its own row of `next`. No agent sees another's new intent, so the result
 * does not depend on the agents' order or on their threads.
 *
 *     export const chase = agentJob<Wolves, { x: number }>(['dx'], ({ columns, next }, row, prey) => {
 *       next.dx[row] = Math.sign(prey.x - columns.x[row]);
 *     });
 *
 * @param intents - The columns that `think` writes.
 */
export function agentJob<S extends Schema, Senses = undefined>(
  intents: readonly (keyof S & string)[],
  think: (agents: Rows<S>, row: number, senses: Senses) => void,
): RowJob<S, Senses> {
  if (!Array.isArray(intents)) fail('agentJob', 'intents', 'an array of column names', intents);
  requireFunction('agentJob', 'think', think);
  return rowJob<S, Senses>(
    (agents, from, to, senses) => {
      for (let row = from; row < to; row++) {
        const result: unknown = think(agents, row, senses);
        if (result instanceof Promise) throw new TypeError('agentJob: think must not be async');
      }
    },
    { buffered: intents },
  );
}

/**
 * On each value, lets every agent act in turn, in row order, and then passes the value on. `act`
 * may add and remove rows: a removed agent loses its turn, and a new one waits for the next round.
 *
 *     thinking done               a                 b
 *     actInOrder(wolves, act)     act 0, 1, 2 → a   act 0, 1, 2 → b
 *
 * The stream completes once the table is disposed.
 */
export function actInOrder<T>(
  table: Table,
  act: (row: number, value: T) => void,
): MonoTypeOperatorFunction<T> {
  const node = requireTable('actInOrder', table);
  requireFunction('actInOrder', 'act', act);

  const playRound = (value: T): void => {
    // A removal moves rows, so turns go by id.
    const turns: RowId[] = [];
    for (let row = 0, { count } = node; row < count; row++) turns.push(node.idAt(row));
    for (const id of turns) if (!node.disposed && node.has(id)) act(node.rowOf(id), value);
  };
  const whileLive = takeWhile<T>(() => !node.disposed);
  return pipe(whileLive, tap(playRound), whileLive);
}
