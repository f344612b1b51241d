import { Observable, type SchedulerLike, Subscription } from 'rxjs';
import { fail, requireFinite, requireFunction, requireNonNegative } from '../internal/check';
import { requireOneOf } from '../internal/check';
import { COMPLETED, type Ending } from '../internal/lifetime';
import type { Random } from '../math';
import type { Connector, Transport } from '../net';
import { nowAt, requireTransport } from '../net/transport';
import { TransportNode } from '../net/transport-node';
import { requireKnownOptions } from '../internal/known-options';
import type { Conditions, Route } from './network-types';

const IDEAL: Required<Conditions> = {
  latency: 0,
  jitter: 0,
  loss: 0,
  duplication: 0,
  reordering: 0,
  partitioned: false,
  clockOffset: 0,
  clockDrift: 0,
};

/** A message that is overtaken is held back for up to this many milliseconds. */
const HOLD_UP = 50;

/** One direction of a connection. It keeps the order of what it carries. */
interface Lane {
  readonly queue: (() => void)[];
  /** When the last of those is due. */
  due: number;
}

export class RouteNode implements Route {
  #conditions = IDEAL;
  readonly #open = new Set<TransportNode>();

  constructor(
    private readonly scheduler: SchedulerLike,
    private readonly random: Random,
    conditions: Conditions,
  ) {
    this.set(conditions);
  }

  set(conditions: Conditions): void {
    requireKnownOptions('route', conditions, Object.keys(IDEAL) as (keyof Conditions)[]);
    const next = { ...this.#conditions, ...conditions };
    for (const name of ['latency', 'jitter'] as const)
      requireNonNegative('route', name, next[name]);
    for (const name of ['clockOffset', 'clockDrift'] as const)
      requireFinite('route', name, next[name]);
    for (const name of ['loss', 'duplication', 'reordering'] as const) {
      if (!(next[name] >= 0 && next[name] <= 1)) fail('route', name, 'from 0 to 1', next[name]);
    }
    requireOneOf('route', 'partitioned', next.partitioned, [true, false]);
    this.#conditions = next;
  }

  pair(): [Transport, Transport] {
    return this.#pair(() => {
      const { clockOffset, clockDrift } = this.#conditions;
      return clockOffset + this.scheduler.now() * (1 + clockDrift / 1e6);
    });
  }

  to(accept: (transport: Transport) => void): Connector {
    requireFunction('route.to', 'accept', accept);
    return new Observable((subscriber) =>
      this.scheduler.schedule(() => {
        if (this.#conditions.partitioned)
          return subscriber.error(new Error('the route is partitioned'));
        const [near, far] = this.pair();
        accept(far);
        subscriber.next(near);
        subscriber.complete();
      }, 2 * this.#conditions.latency),
    );
  }

  degrade(transport: Transport): Transport {
    requireTransport('route.degrade', transport);
    const [near, far] = this.#pair(() => nowAt(transport));
    const forward = (from: Transport, to: Transport): Subscription => {
      const close = (): void => to.close();
      return from.message$.subscribe({
        next: (bytes) => to.send(bytes),
        error: close,
        complete: close,
      });
    };
    forward(far, transport);
    forward(transport, far);
    return near;
  }

  cut(): void {
    const ending: Ending = { error: new Error('the route was cut') };
    for (const end of Array.from(this.#open)) end.end(ending);
  }

  #pair(nearNow: () => number): [Transport, Transport] {
    const createEnd = (other: () => TransportNode, now: () => number): TransportNode => {
      const lane: Lane = { queue: [], due: 0 };
      const end: TransportNode = new TransportNode({
        now,
        send: (bytes) => this.#send(lane, () => other().deliver(bytes.slice())),
        close: () => {
          this.#open.delete(end);
          this.#carry(lane, () => other().end(COMPLETED));
        },
      });
      this.#open.add(end);
      return end;
    };
    const near: TransportNode = createEnd(() => far, nearNow);
    const far: TransportNode = createEnd(
      () => near,
      () => this.scheduler.now(),
    );
    return [near, far];
  }

  #send(lane: Lane, deliver: () => void): void {
    const { loss, duplication, reordering } = this.#conditions;
    const happens = (share: number): boolean => this.random.float() < share;
    if (happens(loss)) return;
    for (let copies = happens(duplication) ? 2 : 1; copies; copies--) {
      if (!happens(reordering)) this.#carry(lane, deliver);
      else this.#carry({ queue: [], due: 0 }, deliver, this.random.float() * HOLD_UP);
    }
  }

  #carry(lane: Lane, arrive: () => void, holdUp = 0): void {
    const { latency, jitter, partitioned } = this.#conditions;
    if (partitioned) return;
    const now = this.scheduler.now();
    const trip = Math.max(latency + (2 * this.random.float() - 1) * jitter, 0) + holdUp;
    lane.due = Math.max(lane.due, now + trip);
    lane.queue.push(arrive);
    // Timers that fall due together may fire in any order, so each takes the oldest message.
    this.scheduler.schedule(() => lane.queue.shift()!(), lane.due - now);
  }
}
