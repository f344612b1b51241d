import {
  type Observable,
  type OperatorFunction,
  type MonoTypeOperatorFunction,
  type ObservableInput,
  type ObservedValueOf,
  type SchedulerLike,
  noop,
  TimeoutError,
  type TimeoutConfig,
  type TimeoutInfo,
} from 'rxjs';
import { branching } from '../../internal/cells';
import { fail } from '../../internal/validate';
import { schedule } from './timer';

/**
 * RxJS's `timeout`, for rules: errors with a `TimeoutError` if a value takes too long to come.
 *
 *     source                        -a-b-------c-
 *     timeout(40, game.scheduler)   -a-b---#
 */
export function timeout<T>(
  due: number | Date,
  scheduler?: SchedulerLike,
): MonoTypeOperatorFunction<T>;
/** The config can time the `first` value and `each` later one apart, and give a stream to follow `with`. */
export function timeout<T, Input extends ObservableInput<unknown> = Observable<T>, Meta = unknown>(
  settings: TimeoutConfig<T, Input, Meta>,
): OperatorFunction<T, T | ObservedValueOf<Input>>;
export function timeout<T>(
  given: number | Date | TimeoutConfig<T, ObservableInput<unknown>>,
  defaultScheduler?: SchedulerLike,
): OperatorFunction<T, unknown> {
  const settings =
    given instanceof Date ? { first: given } : typeof given === 'number' ? { each: given } : given;
  const {
    first,
    each,
    meta = null,
    scheduler = defaultScheduler,
    with: fallBack = failWithTimeout,
  } = settings;
  if (first == null && each == null) fail('timeout', 'first or each', 'a time', undefined);

  return (source) =>
    branching(
      'timeout',
      () => ({ seen: 0 }),
      (state, subscriber, branches) => {
        // RxJS has let go of the last value by the time that it calls `with`.
        const fallback = branches((seen: number) => fallBack({ meta, seen, lastValue: null }));
        const deadline = branches(
          (isFirst: boolean) =>
            schedule('timeout', (isFirst ? first : each) ?? each!, -1, scheduler),
          {
            next: () => {
              main.close();
              fallback.open(state.seen);
            },
            complete: noop,
          },
        );
        const main = branches(() => source, {
          next: (value) => {
            deadline.close();
            state.seen++;
            subscriber.next(value);
            if (each! > 0) deadline.open(false);
          },
          finalize: () => deadline.close(),
        });
        return () => {
          main.open();
          if (!state.seen) deadline.open(true);
        };
      },
    );
}

function failWithTimeout(info: TimeoutInfo<unknown>): never {
  throw new TimeoutError(info);
}
