import { asyncScheduler, type SchedulerLike, Subscription } from 'rxjs';
import { replace } from '../internal/replace';

// A test takes next to no time, so rules that lean on wall time would never show it. These functions
// make wall time follow the test's clock instead.

/** Makes `Date.now` and `performance.now` follow `now`, until the returned function is called. */
export function replaceClocks(now: () => number, epoch: number): () => void {
  const restorers = [
    replace(Date, 'now', () => epoch + Math.floor(now())),
    replace(performance, 'now', now),
  ];
  return () => restorers.forEach((restore) => restore());
}

/** Sends the work of RxJS's default scheduler to `scheduler`, until the returned function is called. */
export function replaceScheduler(scheduler: SchedulerLike): () => void {
  return replace(asyncScheduler, 'schedule', scheduler.schedule.bind(scheduler));
}

/** A timer on RxJS's default scheduler, and a way to schedule its work on another. */
interface WallTimer {
  readonly action: Subscription;
  scheduleOn(scheduler: SchedulerLike): Subscription;
}

/** One list for each set-up that is under way. Async set-ups may overlap. */
const watches = new Set<WallTimer[]>();
let stopWatching: (() => void) | undefined;

/**
 * Notes the timers that a game's set-up starts on RxJS's default scheduler. They run on real time
 * meanwhile, since an async set-up may be waiting for one.
 *
 * @returns A function that ends the watch, and moves the timers that are left to a test's scheduler.
 * Unsubscribe its result to cancel them, in the same task, so that none fires on real time too.
 */
export function watchWallTimers(): (scheduler: SchedulerLike) => Subscription {
  const timers: WallTimer[] = [];
  if (!watches.size) stopWatching = noteWallTimers();
  watches.add(timers);

  return (scheduler) => {
    watches.delete(timers);
    if (!watches.size) stopWatching?.();
    const moved = new Subscription();
    for (const timer of timers.filter(({ action }) => !action.closed)) {
      timer.action.add(timer.scheduleOn(scheduler));
      moved.add(timer.action);
    }
    return moved;
  };
}

function noteWallTimers(): () => void {
  const schedule = asyncScheduler.schedule.bind(asyncScheduler);
  return replace(asyncScheduler, 'schedule', (work, delay, state) => {
    const action = schedule(work, delay, state);
    const scheduleOn = (other: SchedulerLike): Subscription => other.schedule(work, delay, state);
    for (const timers of watches) timers.push({ action, scheduleOn });
    return action;
  });
}
