import { type MonoTypeOperatorFunction, type SchedulerLike, noop, type ThrottleConfig } from 'rxjs';
import { branching } from '../../internal/cells';
import { schedule } from './timer';

/**
 * RxJS's `throttleTime`, for rules: emits a value, and then drops values for a while.
 *
 *     source                             -a-b-c--d-
 *     throttleTime(50, game.scheduler)   -a------d-
 *
 * @param settings - Whether to emit at the start of the wait (the default), and at its end.
 */
export function throttleTime<T>(
  duration: number,
  scheduler?: SchedulerLike,
  settings: ThrottleConfig = {},
): MonoTypeOperatorFunction<T> {
  const { leading = true, trailing = false } = settings;
  const wait = schedule('throttleTime', duration, -1, scheduler);
  return (source) =>
    branching(
      'throttleTime',
      () => ({ latest: [] as T[], isDone: false }),
      (state, subscriber, branches) => {
        const send = (value: T): void => {
          subscriber.next(value);
          if (!state.isDone) throttle.open();
        };
        const throttle = branches(() => wait, {
          next: () => {
            throttle.close();
            if (state.latest.length) send(state.latest.pop()!);
            if (state.isDone) subscriber.complete();
          },
          complete: noop,
        });
        const main = branches(() => source, {
          next: (value) => {
            if (leading && !throttle.live.size) return send(value);
            if (trailing) state.latest = [value];
            if (!throttle.live.size) throttle.open();
          },
          complete: () => {
            state.isDone = true;
            if (!state.latest.length || !throttle.live.size) subscriber.complete();
          },
        });
        return main.open;
      },
    );
}
