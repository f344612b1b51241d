import { asyncScheduler, type SchedulerLike } from 'rxjs';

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

function replace<T extends object, K extends keyof T>(owner: T, key: K, value: T[K]): () => void {
  const original = Object.getOwnPropertyDescriptor(owner, key);
  Object.defineProperty(owner, key, { value, configurable: true, writable: true });
  return () => {
    if (original) Object.defineProperty(owner, key, original);
    else Reflect.deleteProperty(owner, key);
  };
}
