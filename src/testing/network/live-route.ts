import { asyncScheduler, type Unsubscribable } from 'rxjs';
import { createRandom } from '../../math/random';
import { IDEAL_CONDITIONS } from './conditions';
import type { NetworkTime } from './network-time';
import { type Route, SimulatedRoute } from './route';

/**
 * The most held messages that are let through at once. A host expels a guest whose burst passes its
 * `messageRate`, which by default allows a little more than this.
 */
const MAX_FLUSHED_MESSAGES = 1000;

/** A route on real time, which can be taken out of connections that stay open. */
export interface LiveRoute {
  readonly route: Route;
  /**
   * Makes the route ideal, and delivers at once all that it holds, in order. If it holds too much
   * for one burst, its connections are cut instead. Either way, no timer is left.
   */
  flush(): void;
}

export function createLiveRoute(): LiveRoute {
  const time = new FlushableTime();
  const route = new SimulatedRoute(time, createRandom(1), IDEAL_CONDITIONS);
  return {
    route,
    flush(): void {
      route.set(IDEAL_CONDITIONS);
      if (time.pending.size > MAX_FLUSHED_MESSAGES) route.cut();
      // The loop also visits the timers that these ones set.
      for (const fire of time.pending) fire();
    },
  };
}

/** Real time, whose timers can be fired early. */
class FlushableTime implements NetworkTime {
  /** The timers that have yet to fire, in the order in which they were set. */
  readonly pending = new Set<() => void>();

  now(): number {
    return performance.now();
  }

  at(due: number, work: () => void): Unsubscribable {
    const unsubscribe = (): void => {
      this.pending.delete(fire);
      timer.unsubscribe();
    };
    const fire = (): void => {
      unsubscribe();
      work();
    };
    const timer = asyncScheduler.schedule(fire, Math.max(Math.round(due - this.now()), 0));
    this.pending.add(fire);
    return { unsubscribe };
  }
}
