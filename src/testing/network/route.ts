import { Observable } from 'rxjs';
import { COMPLETED, type CloseReason } from '../../internal/emitter';
import { fail, requireFunction } from '../../internal/validate';
import type { Random } from '../../math/random';
import {
  type Connector,
  nowAt,
  requireTransport,
  type Transport,
  BaseTransport,
} from '../../net/transport';
import { changeConditions, IDEAL } from './conditions';
import type { NetworkTime } from './network-time';
import type { Conditions, Route } from './network-types';
import { Lane } from './simulated-link';

export class RouteNode implements Route {
  #conditions: Required<Conditions>;
  readonly #open = new Map<BaseTransport, Lane>();
  /** The lanes of closed ends whose last messages wait for the end of a partition. */
  #closing: Lane[] = [];
  /** What the near clock had gained by drift when the conditions last changed, and when that was. */
  #gained = 0;
  #changedAt: number;

  constructor(
    private readonly time: NetworkTime,
    private readonly random: Random,
    conditions: Conditions,
  ) {
    this.#conditions = changeConditions('network.route', IDEAL, conditions);
    this.#changedAt = time.now();
  }

  set(conditions: Conditions): void {
    const next = changeConditions('route.set', this.#conditions, conditions);
    this.#gained = this.#gain();
    this.#changedAt = this.time.now();
    this.#conditions = next;
    for (const lane of [...this.#open.values(), ...this.#closing]) lane.resume(next);
    this.#closing = this.#closing.filter(({ isHeldUp }) => isHeldUp);
  }

  pair(): [Transport, Transport] {
    return this.#pair();
  }

  to(accept: (transport: Transport) => void): Connector {
    requireFunction('route.to', 'accept', accept);
    return new Observable((subscriber) =>
      this.time.at(this.time.now() + 2 * this.#conditions.latency, () => {
        if (this.#conditions.partitioned) {
          return subscriber.error(new Error('the route is partitioned'));
        }
        const [near, far] = this.#pair();
        accept(far);
        if (subscriber.closed) return near.close();
        subscriber.next(near);
        subscriber.complete();
      }),
    );
  }

  degrade(transport: Transport): Transport {
    requireTransport('route.degrade', transport);
    const [near, far] = this.#pair(transport);
    const close = (): void => transport.close();
    far.message$.subscribe({
      next: (bytes) => transport.send(bytes),
      error: close,
      complete: close,
    });
    transport.message$.subscribe({
      next: (bytes) => far.send(bytes),
      error: (error: unknown) => near.end({ error }),
      complete: () => far.close(),
    });
    return near;
  }

  cut(): void {
    const ending: CloseReason = { error: new Error('the route was cut') };
    for (const end of Array.from(this.#open.keys())) end.end(ending);
  }

  #gain(): number {
    return this.#gained + ((this.time.now() - this.#changedAt) * this.#conditions.clockDrift) / 1e6;
  }

  /** @param inner - The transport that the far end stands for, if any. */
  #pair(inner?: Transport): [BaseTransport, BaseTransport] {
    const now = (): number => (inner ? nowAt(inner) : this.time.now());
    const nearNow = (): number => now() + this.#conditions.clockOffset + this.#gain();
    // The peer at the other end of a reliable transport resends nothing, so nothing may be dropped.
    const isReliable = inner ? inner.reliable === true : this.#conditions.reliable;
    const near: BaseTransport = this.#createEnd(() => far, nearNow, isReliable, inner);
    const far: BaseTransport = this.#createEnd(() => near, now, isReliable);
    return [near, far];
  }

  #createEnd(
    other: () => BaseTransport,
    now: () => number,
    isReliable: boolean,
    inner?: Transport,
  ): BaseTransport {
    const lane = new Lane(this.time, this.random, isReliable || this.#conditions.reliable);
    const end: BaseTransport = new BaseTransport({
      now,
      reliable: isReliable,
      address: inner?.address,
      buffered: () => lane.buffered + (inner?.buffered ?? 0),
      send: (bytes) => {
        if (!(bytes instanceof Uint8Array)) fail('transport.send', 'bytes', 'a Uint8Array', bytes);
        lane.send(this.#conditions, bytes.length, () => other().deliver(new Uint8Array(bytes)));
      },
      close: () => {
        this.#open.delete(end);
        const endOther = (): void => other().end(COMPLETED);
        // Nobody else would close an inner transport.
        if (inner) return lane.forceEnd(this.#conditions, endOther);
        lane.finish(this.#conditions, endOther);
        if (lane.isHeldUp) this.#closing.push(lane);
      },
    });
    this.#open.set(end, lane);
    return end;
  }
}
