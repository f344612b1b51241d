import { asyncScheduler, type MonoTypeOperatorFunction, noop, type SchedulerLike } from 'rxjs';
import { branching } from '../../internal/cells';
import { requireGameScheduler, schedule } from './timer';

/**
 * RxJS's `debounceTime`, for rules: emits a value once no other has followed it for a while.
 *
 *     source                             -a-b------c----
 *     debounceTime(30, game.scheduler)   ------b------c-
 */
export function debounceTime<T>(
  duration: number,
  scheduler: SchedulerLike = asyncScheduler,
): MonoTypeOperatorFunction<T> {
  return (source) =>
    branching(
      'debounceTime',
      () => ({ latest: [] as T[], latestAt: 0 }),
      (state, subscriber, branches) => {
        requireGameScheduler('debounceTime', scheduler);
        const emit = (): void => {
          silence.close();
          if (state.latest.length) subscriber.next(state.latest.pop()!);
        };
        // As in RxJS, a new value does not move the timer. The timer finds the value, and waits for
        // the rest.
        const silence = branches(
          (delay: number) => schedule('debounceTime', delay, -1, scheduler),
          {
            next: () => {
              const [due, now] = [state.latestAt + duration, scheduler.now()];
              if (now >= due) return emit();
              silence.close();
              silence.open(due - now);
            },
            complete: noop,
          },
        );
        const main = branches(() => source, {
          next: (value) => {
            state.latest = [value];
            state.latestAt = scheduler.now();
            if (!silence.live.size) silence.open(duration);
          },
          complete: () => {
            emit();
            subscriber.complete();
          },
        });
        return main.open;
      },
    );
}
