// RxJS's own operators can reach outside a match where no cell sees it: to the default scheduler,
// or to a Subject. These traps refuse that while rules are running, and let every other caller
// through.
import { asyncScheduler, Subject } from 'rxjs';
import { IMPORT_HINT, refuseSubject, runningHost } from '../../internal/cells';
import { override } from '../../internal/util';

/**
 * Refuses the timers that rules start on wall time, until the returned function is called. An
 * operator such as `delay` starts its timer on a value, so this trap is set in every tick. It
 * therefore assigns the method, which is several times quicker than `intercept`.
 */
export function trapWallTimers(): () => void {
  const scheduler: { schedule?: (...args: never[]) => unknown } = asyncScheduler;
  const isOwn = Object.hasOwn(scheduler, 'schedule');
  const schedule = scheduler.schedule!;
  const trap = (...args: never[]): unknown => {
    runningHost()?.refuse(
      `the rules start a timer on wall time, which cannot be saved. Give it game.scheduler. ${IMPORT_HINT}`,
    );
    return schedule.apply(scheduler, args);
  };
  scheduler.schedule = trap;
  return () => {
    if (scheduler.schedule !== trap) return;
    if (isOwn) scheduler.schedule = schedule;
    else delete scheduler.schedule;
  };
}

/**
 * Refuses every subscription that rules make to a Subject, until the returned function is called. A
 * change to a prototype slows the whole program down, so this trap is set only as rules start, and
 * in the sync test.
 */
export function trapSubjects(): () => void {
  const prototype = Subject.prototype as Subject<unknown>;
  const subscribe: (...args: never[]) => unknown = Reflect.get(prototype, 'subscribe');
  return override(prototype, 'subscribe', {
    value(this: Subject<unknown>, ...args: never[]) {
      refuseSubject(this);
      return subscribe.apply(this, args);
    },
  });
}
