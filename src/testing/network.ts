import { Observable, type SchedulerLike, type Subscription, VirtualTimeScheduler } from 'rxjs';
import { requireFunction, requireNonNegative, requirePositive } from '../internal/check';
import { createRandom } from '../math';
import type { Clock } from '../time';
import { requireKnownOptions } from '../internal/known-options';
import type { Network, NetworkOptions } from './network-types';
import { RouteNode } from './route';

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
  const virtual = new VirtualTimeScheduler();
  const { seed = 1, scheduler = virtual } = options;
  requireFunction('createNetwork', 'scheduler.schedule', scheduler?.schedule);
  createRandom(seed);
  let routes = 0;

  return {
    get now() {
      return scheduler.now();
    },
    route: (conditions = {}) => new RouteNode(scheduler, createRandom(seed, routes++), conditions),
    clock: (fps = 60) => frameClock(scheduler, fps),
    run(duration) {
      requireNonNegative('network.run', 'duration', duration);
      if (scheduler !== virtual) throw new Error('network.run: the given scheduler keeps the time');
      virtual.maxFrames = virtual.frame + duration;
      virtual.flush();
      virtual.frame = virtual.maxFrames;
    },
  };
}

function frameClock(scheduler: SchedulerLike, fps: number): Clock {
  requirePositive('network.clock', 'fps', fps);
  return new Observable((subscriber) => {
    const start = scheduler.now();
    let next: Subscription;
    const read = (frame: number): void => {
      const wait = start + ((frame + 1) * 1000) / fps - scheduler.now();
      next = scheduler.schedule(() => read(frame + 1), Math.max(wait, 0));
      subscriber.next(scheduler.now());
    };
    read(0);
    return () => next.unsubscribe();
  });
}
