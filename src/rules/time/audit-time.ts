import { type MonoTypeOperatorFunction, noop, type SchedulerLike } from 'rxjs';
import { branching } from '../../internal/cells';
import { requireGameScheduler, schedule } from './timer';

/**
 * RxJS's `auditTime`, for rules: a value starts a wait, and the latest value is emitted when it
 * ends.
 *
 *     source                          -a-b-----c----
 *     auditTime(40, game.scheduler)   -----b-------c
 */
export function auditTime<T>(
  duration: number,
  scheduler?: SchedulerLike,
): MonoTypeOperatorFunction<T> {
  const wait = schedule('auditTime', duration, -1, scheduler);
  return (source) =>
    branching(
      'auditTime',
      () => ({ latest: [] as T[], isDone: false }),
      (state, subscriber, branches) => {
        requireGameScheduler('auditTime', scheduler);
        const audit = branches(() => wait, {
          next: () => {
            audit.close();
            subscriber.next(state.latest.pop()!);
            if (state.isDone) subscriber.complete();
          },
          complete: noop,
        });
        const main = branches(() => source, {
          next: (value) => {
            state.latest = [value];
            if (!audit.live.size) audit.open();
          },
          complete: () => {
            state.isDone = true;
            if (!audit.live.size) subscriber.complete();
          },
        });
        return main.open;
      },
    );
}
