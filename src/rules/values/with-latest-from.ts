import { noop, type ObservableInput, type ObservableInputTuple, type OperatorFunction } from 'rxjs';
import { branching, countedKind } from '../../internal/cells';
import { noLatest, setLatest } from '../sources';

/**
 * RxJS's `withLatestFrom`, for rules: emits each value together with the latest values of other
 * streams. A value is dropped until each of those has emitted.
 *
 *     source               -1----2-----3--
 *     a$                   ---x-----y-----
 *     withLatestFrom(a$)   ------2x----3y-
 */
export function withLatestFrom<T, Others extends unknown[]>(
  ...others: [...ObservableInputTuple<Others>]
): OperatorFunction<T, [T, ...Others]>;
/** As above, and emits what the last argument makes of the values. */
export function withLatestFrom<T, Others extends unknown[], Result>(
  ...args: [...ObservableInputTuple<Others>, (...values: [T, ...Others]) => Result]
): OperatorFunction<T, Result>;
export function withLatestFrom(...args: unknown[]): OperatorFunction<unknown, unknown> {
  const project =
    typeof args.at(-1) === 'function'
      ? (args.pop() as (...values: unknown[]) => unknown)
      : Array.of;
  const others = args as ObservableInput<unknown>[];
  return (source) =>
    branching(
      countedKind('withLatestFrom', others),
      () => noLatest(others),
      (state, subscriber, branches) => {
        const inputs = branches(
          (position: number) => others[position]!,
          (position) => ({
            next: (value) => setLatest(state, position, value),
            complete: noop,
          }),
        );
        const main = branches(() => source, {
          next: (value) => {
            if (!state.missing.length) subscriber.next(project(value, ...state.values));
          },
        });
        return () => {
          others.forEach((_, position) => inputs.open(position));
          main.open();
        };
      },
    );
}
