// RxJS's own operators can reach outside a match where no cell sees it: to the default scheduler,
// or to a Subject. These traps refuse that while rules are running, and let every other caller
// through.
import { asyncScheduler, Subject } from 'rxjs';
import { IMPORT_HINT, refuseSubject, runningHost } from '../../internal/cells';
import { intercept, override } from '../../internal/util';

/** Refuses the timers that rules start on wall time, until the returned function is called. */
export function trapWallTimers(): () => void {
  return intercept(asyncScheduler, 'schedule', (schedule, ...args) => {
    runningHost()?.refuse(
      `the rules start a timer on wall time, which cannot be saved. Give it game.scheduler. ${IMPORT_HINT}`,
    );
    return schedule(...args);
  });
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
