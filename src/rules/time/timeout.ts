import {
  type MonoTypeOperatorFunction,
  noop,
  type Observable,
  type ObservableInput,
  type ObservedValueOf,
  type OperatorFunction,
  type SchedulerLike,
  type TimeoutConfig,
  TimeoutError,
  type TimeoutInfo,
} from 'rxjs';
import { branching } from '../../internal/cells';
import { fail, requireKnownOptions } from '../../internal/validate';
import { requireGameScheduler, schedule } from './timer';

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
/**
 * The config can time the `first` value and `each` later one apart, and give a stream to follow
 * `with`.
 */
export function timeout<T, Input extends ObservableInput<unknown> = Observable<T>, Meta = unknown>(
  settings: TimeoutConfig<T, Input, Meta>,
): OperatorFunction<T, T | ObservedValueOf<Input>>;
export function timeout<T>(
  given: number | Date | TimeoutConfig<T, ObservableInput<unknown>>,
  defaultScheduler?: SchedulerLike,
): OperatorFunction<T, unknown> {
  const settings =
    given instanceof Date ? { first: given } : typeof given === 'number' ? { each: given } : given;
  requireKnownOptions('timeout', settings, ['first', 'each', 'scheduler', 'with', 'meta']);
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
      // A value that causes another starts two timers. As in RxJS, only the latest can be
      // cancelled.
      () => ({ seen: 0, timers: 0 }),
      (state, subscriber, branches) => {
        requireGameScheduler('timeout', scheduler);
        // RxJS has let go of the last value by the time that it calls `with`.
        const fallback = branches((seen: number) => fallBack({ meta, lastValue: null, seen }));
        const deadline = branches(
          (_id: number, isFirst: boolean) =>
            schedule('timeout', (isFirst ? first : each) ?? each!, -1, scheduler),
          {
            next: () => {
              main.close();
              fallback.open(state.seen);
            },
            complete: noop,
          },
        );
        const cancel = (): void => deadline.closeWhere((id) => id === state.timers);
        const main = branches(() => source, {
          next: (value) => {
            cancel();
            state.seen++;
            subscriber.next(value);
            if (each! > 0) deadline.open(++state.timers, false);
          },
          finalize: cancel,
        });
        return () => {
          main.open();
          if (!state.seen) deadline.open(++state.timers, true);
        };
      },
    );
}

function failWithTimeout(info: TimeoutInfo<unknown>): never {
  throw new TimeoutError(info);
}
