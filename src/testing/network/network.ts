import { Observable, type SchedulerLike, type Unsubscribable } from 'rxjs';
import {
  requireFunction,
  requireKnownOptions,
  requireNonNegative,
  requirePositive,
  requireWhole,
} from '../../internal/validate';
import { createRandom } from '../../math/random';
import type { Clock } from '../../time/frames';
import { changeConditions, type Conditions, IDEAL_CONDITIONS } from './conditions';
import { type NetworkTime, schedulerTime, VirtualTime } from './network-time';
import { type Route, SimulatedRoute } from './route';

export interface NetworkOptions {
  /**
   * The seed that picks which messages are delayed, lost, duplicated or reordered; 1 by default.
   */
  seed?: number;
  /** Keeps the time in place of `run`. Pass `asyncScheduler` to degrade a real connection. */
  scheduler?: SchedulerLike;
}

/** Machines and the routes between them, in virtual time. */
export interface Network {
  /** The network's time, in milliseconds. */
  readonly now: number;
  route(conditions?: Conditions): Route;
  /** A clock for a machine's loop, at 60 frames a second by default. */
  clock(fps?: number): Clock;
  /** Lets `duration` milliseconds pass, and runs their frames and messages in order. */
  run(duration: number): void;
}

/**
 * A seeded network whose time moves only in `run`, so that a whole match is a quick and repeatable
 * test.
 *
 * @example
 * const network = createNetwork({ seed: 1 });
 * const loop = createLoop({ clock: network.clock(), hz: 60 });
 * const route = network.route({ latency: 75, jitter: 10, loss: 0.05 });
 * const match = predict(game, { loop, server: route.to((transport) => room.accept(transport)) });
 * loop.start();
 * network.run(10_000);
 */
export function createNetwork(options: NetworkOptions = {}): Network {
  requireKnownOptions('createNetwork', options, ['seed', 'scheduler']);
  const { seed = 1, scheduler } = options;
  requireWhole('createNetwork', 'seed', seed, 0);
  if (scheduler !== undefined) {
    for (const name of ['schedule', 'now'] as const) {
      requireFunction('createNetwork', `scheduler.${name}`, scheduler?.[name]);
    }
  }
  const time = scheduler ? schedulerTime(scheduler) : new VirtualTime();
  let routes = 0;

  return {
    get now() {
      return time.now();
    },
    route(conditions = {}) {
      const random = createRandom(seed, routes++);
      return new SimulatedRoute(
        time,
        random,
        changeConditions('network.route', IDEAL_CONDITIONS, conditions),
      );
    },
    clock(fps = 60) {
      requirePositive('network.clock', 'fps', fps);
      return frameClock(time, fps);
    },
    run(duration) {
      requireNonNegative('network.run', 'duration', duration);
      if (time instanceof VirtualTime) time.run(duration);
      else throw new Error('network.run: the given scheduler keeps the time');
    },
  };
}

function frameClock(time: NetworkTime, fps: number): Clock {
  return new Observable((subscriber) => {
    const start = time.now();
    let frame = 0;
    let next: Unsubscribable;
    const read = (): void => {
      const now = time.now();
      // A real scheduler may be late. Like a display, the clock skips the frames that it missed.
      frame = Math.max(frame + 1, Math.round(((now - start) * fps) / 1000) + 1);
      next = time.at(start + (frame * 1000) / fps, read);
      subscriber.next(now);
    };
    read();
    return () => next.unsubscribe();
  });
}
