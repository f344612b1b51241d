import type { ObservableInput, ObservedValueOf, OperatorFunction } from 'rxjs';
import { branching, refuseResultSelector } from '../../internal/cells';
import { requireFunction, requireWhole } from '../../internal/validate';

/**
 * RxJS's `mergeMap`, for rules: follows the stream of every value at once. The projection is a
 * scope. A load calls it again with the saved value, so that value must be plain data.
 *
 *     source                   a--b------
 *     mergeMap(() => -1---2|)  -1--12--2-
 *
 * @param concurrent - The most inner streams at a time. Further values wait for their turn.
 */
export function mergeMap<T, Input extends ObservableInput<unknown>>(
  project: (value: T, index: number) => Input,
  concurrent = Infinity,
): OperatorFunction<T, ObservedValueOf<Input>> {
  requireFunction('mergeMap', 'project', project);
  if (typeof concurrent === 'function') refuseResultSelector('mergeMap', [concurrent]);
  if (concurrent !== Infinity) requireWhole('mergeMap', 'concurrent', concurrent, 1);
  return flatten('mergeMap', project, concurrent);
}

/**
 * RxJS's `concatMap`, for rules: follows the stream of each value in turn. The projection is a
 * scope, as for `mergeMap`.
 *
 *     source                    a--b-------
 *     concatMap(() => -1---2|)  -1---2-1---2
 */
export function concatMap<T, Input extends ObservableInput<unknown>>(
  project: (value: T, index: number) => Input,
): OperatorFunction<T, ObservedValueOf<Input>>;
export function concatMap<T>(
  project: (value: T, index: number) => ObservableInput<unknown>,
  ...extra: unknown[]
): OperatorFunction<T, unknown> {
  requireFunction('concatMap', 'project', project);
  refuseResultSelector('concatMap', extra);
  return flatten('concatMap', project, 1);
}

/**
 * `mergeMap` under another name, for the operators that are made of it.
 *
 * @param check - Called on each subscription, to refuse what a match cannot save.
 */
export function flatten<T, Input extends ObservableInput<unknown>>(
  kind: string,
  project: (value: T, index: number) => Input,
  concurrent: number,
  check?: () => void,
): OperatorFunction<T, ObservedValueOf<Input>> {
  const create = (): { index: number; active: number; waiting: T[]; isDone: boolean } => ({
    index: 0,
    active: 0,
    waiting: [],
    isDone: false,
  });
  return (source) =>
    branching(kind, create, (state, subscriber, branches) => {
      check?.();
      const completeIfDone = (): void => {
        if (state.isDone && !state.waiting.length && !state.active) subscriber.complete();
      };
      const start = (value: T): void => {
        state.active++;
        inner.open(value, state.index++);
      };
      const inner = branches(project, () => {
        let hasCompleted = false;
        return {
          complete: () => void (hasCompleted = true),
          // The next inner stream starts only after this one's teardown has run.
          finalize: () => {
            if (!hasCompleted) return;
            state.active--;
            while (state.waiting.length && state.active < concurrent) start(state.waiting.shift()!);
            completeIfDone();
          },
        };
      });
      const outer = branches(() => source, {
        next: (value) =>
          state.active < concurrent ? start(value) : void state.waiting.push(value),
        complete: () => {
          state.isDone = true;
          completeIfDone();
        },
      });
      return outer.open;
    });
}
