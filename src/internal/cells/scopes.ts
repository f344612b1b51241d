// The two operators that a state machine's `during` is made of. `tickstream/rules` exports them.
import type { Observable, ObservableInput, ObservedValueOf, OperatorFunction } from 'rxjs';
import { requireFunction } from '../validate';
import { refuseResultSelector } from './deprecated';
import { branching, noState } from './primitives';

/**
 * RxJS's `defer`, for rules: calls `factory` for each subscription. The factory is a scope, so it
 * may make pieces and subscribe, and it runs again on a load.
 *
 * @example
 * const burst$ = defer(() => trigger$.pipe(createCooldown(game, 200).gate, take(3)));
 */
export function defer<Input extends ObservableInput<unknown>>(
  factory: () => Input,
): Observable<ObservedValueOf<Input>> {
  requireFunction('defer', 'factory', factory);
  return branching('defer', noState, (_state, _subscriber, branches) => branches(factory).open);
}

/**
 * RxJS's `switchMap`, for rules: follows the stream of the latest value only. The projection is a
 * scope. A load calls it again with the saved value, so that value must be plain data.
 *
 *     source                       a-----b------
 *     switchMap(() => -1--2--3|)   -1--2--1--2--3
 */
export function switchMap<T, Input extends ObservableInput<unknown>>(
  project: (value: T, index: number) => Input,
): OperatorFunction<T, ObservedValueOf<Input>>;
export function switchMap<T>(
  project: (value: T, index: number) => ObservableInput<unknown>,
  ...extra: unknown[]
): OperatorFunction<T, unknown> {
  requireFunction('switchMap', 'project', project);
  refuseResultSelector('switchMap', extra);
  return (source) =>
    branching(
      'switchMap',
      // `current` is the index of the inner stream that the next value replaces, or -1.
      () => ({ index: 0, current: -1, isDone: false }),
      (state, subscriber, branches) => {
        const completeIfDone = (): void => {
          if (state.isDone && state.current < 0) subscriber.complete();
        };
        const inner = branches(project, {
          complete: () => {
            state.current = -1;
            completeIfDone();
          },
        });
        const outer = branches(() => source, {
          next: (value) => {
            const { current } = state;
            inner.closeWhere((_, index) => index === current);
            const index = state.index++;
            const subscribe = inner.prepare(value, index);
            state.current = index;
            subscribe();
          },
          complete: () => {
            state.isDone = true;
            completeIfDone();
          },
        });
        return outer.open;
      },
    );
}
