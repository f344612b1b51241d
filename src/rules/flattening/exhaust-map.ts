import type { ObservableInput, ObservedValueOf, OperatorFunction } from 'rxjs';
import { branching, refuseResultSelector } from '../../internal/cells';
import { requireFunction } from '../../internal/validate';

/**
 * RxJS's `exhaustMap`, for rules: follows the stream of a value, and drops the values that come
 * before that stream ends. The projection is a scope, as for `mergeMap`.
 *
 *     source                     a--b----c----
 *     exhaustMap(() => -1---2|)  -1---2---1---2
 */
export function exhaustMap<T, Input extends ObservableInput<unknown>>(
  project: (value: T, index: number) => Input,
): OperatorFunction<T, ObservedValueOf<Input>>;
export function exhaustMap<T>(
  project: (value: T, index: number) => ObservableInput<unknown>,
  ...extra: unknown[]
): OperatorFunction<T, unknown> {
  requireFunction('exhaustMap', 'project', project);
  refuseResultSelector('exhaustMap', extra);
  return (source) =>
    branching(
      'exhaustMap',
      () => ({ index: 0, hasInner: false, isDone: false }),
      (state, subscriber, branches) => {
        const inner = branches(project, {
          complete: () => {
            state.hasInner = false;
            if (state.isDone) subscriber.complete();
          },
        });
        const outer = branches(() => source, {
          next: (value) => {
            if (state.hasInner) return;
            state.hasInner = true;
            inner.open(value, state.index++);
          },
          complete: () => {
            state.isDone = true;
            if (!state.hasInner) subscriber.complete();
          },
        });
        return outer.open;
      },
    );
}
