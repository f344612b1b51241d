import { asyncScheduler, type SchedulerLike, Subscription } from 'rxjs';
import { intercept, override } from '../../internal/util';

// A test takes almost no real time, which would hide rules that depend on wall time. These
// functions make wall time follow the test's clock instead.

/** Makes `Date.now` and `performance.now` follow `now`, until the returned function is called. */
export function replaceClocks(now: () => number, epoch: number): () => void {
  const restorers = [
    override(Date, 'now', { value: () => epoch + Math.floor(now()) }),
    override(performance, 'now', { value: now }),
  ];
  return () => restorers.forEach((restore) => restore());
}

/** Sends the work of RxJS's default scheduler to `scheduler`, until the returned function is called. */
export function replaceScheduler(scheduler: SchedulerLike): () => void {
  return override(asyncScheduler, 'schedule', { value: scheduler.schedule.bind(scheduler) });
}

/** The timers that a game's set-up starts on RxJS's default scheduler. */
export class WallTimers {
  readonly #timers: { action: Subscription; copyTo(scheduler: SchedulerLike): Subscription }[] = [];

  /**
   * Records each new timer, until the returned function is called. The timers run on real time
   * meanwhile, since an async set-up may be waiting for one.
   */
  watch(): () => void {
    return intercept(asyncScheduler, 'schedule', (schedule, work, delay, state) => {
      const action = schedule(work, delay, state);
      this.#timers.push({ action, copyTo: (other) => other.schedule(work, delay, state) });
      return action;
    });
  }

  /**
   * Moves the timers that are left to a test's scheduler. Unsubscribe the result in the same task,
   * so that none fires on real time too.
   */
  moveTo(scheduler: SchedulerLike): Subscription {
    const moved = new Subscription();
    for (const timer of this.#timers.filter(({ action }) => !action.closed)) {
      timer.action.add(timer.copyTo(scheduler));
      moved.add(timer.action);
    }
    return moved;
  }
}
