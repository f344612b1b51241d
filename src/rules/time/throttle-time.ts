import type { MonoTypeOperatorFunction, SchedulerLike, ThrottleConfig } from 'rxjs';
import { branching } from '../../internal/cells';
import { requireKnownOptions } from '../../internal/validate';
import { requireGameScheduler, schedule } from './timer';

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
  requireKnownOptions('throttleTime', settings, ['leading', 'trailing']);
  const { leading = true, trailing = false } = settings;
  const wait = schedule('throttleTime', duration, -1, scheduler);
  return (source) =>
    branching(
      'throttleTime',
      // A value that causes another starts two waits. As in RxJS, the `current` one is the later,
      // or 0.
      () => ({ latest: [] as T[], isDone: false, waits: 0, current: 0 }),
      (state, subscriber, branches) => {
        requireGameScheduler('throttleTime', scheduler);
        const startWait = (): void => throttle.open((state.current = ++state.waits));
        const send = (value: T): void => {
          state.latest = [];
          subscriber.next(value);
          if (!state.isDone) startWait();
        };
        const throttle = branches((_id: number) => wait, {
          next: () => {
            throttle.closeWhere((id) => id === state.current);
            state.current = 0;
            if (state.latest.length) send(state.latest[0]!);
            if (state.isDone) subscriber.complete();
          },
          complete: () => void (state.current = 0),
        });
        const main = branches(() => source, {
          next: (value) => {
            if (leading && !state.current) return send(value);
            if (trailing) state.latest = [value];
            if (!state.current) startWait();
          },
          complete: () => {
            state.isDone = true;
            if (!state.latest.length || !state.current) subscriber.complete();
          },
        });
        return main.open;
      },
    );
}
