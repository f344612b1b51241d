import { asyncScheduler, type SchedulerLike } from 'rxjs';
import { replace } from '../internal/replace';

/**
 * Makes `Date.now`, `performance.now` and RxJS's default scheduler follow a test's clock. A test
 * takes next to no time, so rules that lean on wall time would otherwise never show it.
 *
 * @returns A function that puts them back.
 */
export function replaceWallTime(now: () => number, scheduler: SchedulerLike): () => void {
  const epoch = Date.now();
  const restorers = [
    replace(Date, 'now', () => epoch + Math.floor(now())),
    replace(performance, 'now', now),
    replace(asyncScheduler, 'schedule', scheduler.schedule.bind(scheduler)),
  ];
  return () => restorers.forEach((restore) => restore());
}
