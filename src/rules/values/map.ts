import type { OperatorFunction } from 'rxjs';
import { linear, refuseThisArgument } from '../../internal/cells';
import { requireFunction } from '../../internal/validate';

/**
 * RxJS's `map`, for rules. The index that `project` gets goes on counting after a load.
 *
 *     source              -1--2--3-
 *     map((x) => 2 * x)   -2--4--6-
 */
export function map<T, Result>(
  project: (value: T, index: number) => Result,
): OperatorFunction<T, Result>;
export function map<T, Result>(
  project: (value: T, index: number) => Result,
  ...extra: unknown[]
): OperatorFunction<T, Result> {
  refuseThisArgument('map', extra);
  requireFunction('map', 'project', project);
  return linear(
    'map',
    () => ({ index: 0 }),
    (state, subscriber) => ({
      next: (value) => subscriber.next(project(value, state.index++)),
    }),
  );
}
