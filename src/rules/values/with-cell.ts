import type { OperatorFunction } from 'rxjs';
import { branching } from '../../internal/cells';
import { requireFunction, requireString } from '../../internal/validate';

/**
 * Gives an operator of your own a cell: a record of plain data, which is saved and loaded with the
 * match. Each subscription has its own record. Change it in place, in the callbacks of the operator
 * that you return.
 *
 * @param name - Names the operator in saves and errors.
 *
 * @example
 * const onlyRecords = () =>
 *   withCell('onlyRecords', () => ({ best: -Infinity }), (cell) =>
 *     filter((score: number) => score > cell.best && (cell.best = score, true)),
 *   );
 */
export function withCell<In, Out, State extends object>(
  name: string,
  create: () => State,
  operator: (cell: State) => OperatorFunction<In, Out>,
): OperatorFunction<In, Out> {
  requireString('withCell', 'name', name);
  requireFunction('withCell', 'create', create);
  requireFunction('withCell', 'operator', operator);
  return (source) =>
    branching(
      name,
      create,
      (state, _subscriber, branches) => branches(() => operator(state)(source)).open,
    );
}
