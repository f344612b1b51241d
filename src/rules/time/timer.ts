import {
  asyncScheduler,
  type Observable,
  type SchedulerAction,
  type SchedulerLike,
  Subscription,
} from 'rxjs';
import { cellStream, requireOwner, runningHost } from '../../internal/cells';
import { timelineOfScheduler } from '../../loop/core';
import type { SavableScheduler, SavedTimer } from '../../time/scheduler';

/**
 * RxJS's `timer`, for rules: emits 0 after a delay, and completes. In a match, the scheduler must
 * be that of the game or of one of its timelines.
 *
 *     timer(30, game.scheduler)   ---(0|)
 */
export function timer(due: number | Date, scheduler?: SchedulerLike): Observable<0>;
/** With a period, the timer goes on and emits 1, 2 and so on. */
export function timer(
  due: number | Date,
  period: number | undefined,
  scheduler?: SchedulerLike,
): Observable<number>;
export function timer(
  due: number | Date,
  period?: number | SchedulerLike,
  scheduler?: SchedulerLike,
): Observable<number> {
  return typeof period === 'object'
    ? schedule('timer', due, -1, period)
    : schedule('timer', due, period ?? -1, scheduler);
}

/**
 * RxJS's `interval`, for rules: emits 0, 1, 2 and so on, a period apart.
 *
 *     interval(30, game.scheduler)   ---0--1--2-
 */
export function interval(period = 0, scheduler?: SchedulerLike): Observable<number> {
  return schedule('interval', period, Math.max(0, period), scheduler);
}

/**
 * The stream under every operator that waits.
 *
 * @param kind - The operator, for its cell and its errors.
 * @param period - Negative for a timer that fires once.
 */
export function schedule(
  kind: string,
  due: number | Date,
  period: number,
  scheduler: SchedulerLike = asyncScheduler,
): Observable<number> {
  const timeline = timelineOfScheduler(scheduler);
  return cellStream(kind, (subscriber, cell) => {
    requireGameScheduler(kind, scheduler);
    const savable = (): SavableScheduler => timeline!.scheduler as SavableScheduler;
    let count = 0;
    function fire(this: SchedulerAction<unknown>): void {
      if (subscriber.closed) return;
      subscriber.next(count++);
      if (period >= 0) this.schedule(undefined, period);
      else subscriber.complete();
    }

    const saved = cell.track((): SavedCount => [count, savable().saveTimer(action)]);
    let action = Subscription.EMPTY;
    if (saved) {
      count = saved[0];
      // The timer of a disposed timeline is cancelled, but its stream stays open.
      if (saved[1]) action = savable().restoreTimer(fire, saved[1]);
    } else {
      const delay = due instanceof Date ? +due - scheduler.now() : due;
      action = (timeline?.scheduler ?? scheduler).schedule(fire, Math.max(0, delay));
    }
    subscriber.add(action);
  });
}

type SavedCount = readonly [count: number, timer: SavedTimer | undefined];

/** Refuses a scheduler that a running match could not save, such as RxJS's default one. */
export function requireGameScheduler(kind: string, scheduler: SchedulerLike | undefined): void {
  const owner = scheduler && timelineOfScheduler(scheduler)?.group.host;
  if (!owner)
    runningHost()?.refuse(
      `${kind}: the scheduler must be the game's. Pass game.scheduler, or that of one of its timelines`,
    );
  requireOwner(owner, kind);
}
