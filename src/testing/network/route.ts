import { Observable } from 'rxjs';
import { type CloseReason, COMPLETED } from '../../internal/emitter';
import { fail, requireFunction } from '../../internal/validate';
import type { Random } from '../../math/random';
import {
  BaseTransport,
  type Connector,
  nowAt,
  requireTransport,
  type Transport,
} from '../../net/transport';
import { changeConditions, type Conditions } from './conditions';
import type { NetworkTime } from './network-time';
import { SimulatedLink } from './simulated-link';

/** The path between two machines. Any number of connections can share a route. */
export interface Route {
  /** Changes some conditions, for the messages sent from now on. */
  set(conditions: Conditions): void;
  /** Opens a connection at once, and returns its near end and its far end. */
  pair(): [near: Transport, far: Transport];
  /**
   * Returns a connector whose connections take a round trip to open. `accept` gets each far end.
   */
  to(accept: (transport: Transport) => void): Connector;
  /**
   * Adds this route's conditions to another transport, both ways. A failure of that transport shows
   * at once.
   */
  degrade(transport: Transport): Transport;
  /** Breaks the route's open connections at once, at both ends, as a failing router does. */
  cut(): void;
}

export class SimulatedRoute implements Route {
  #conditions: Required<Conditions>;
  readonly #open = new Map<BaseTransport, SimulatedLink>();
  /** The links of closed ends whose last messages wait for the end of a partition. */
  #closing: SimulatedLink[] = [];
  /** The near clock's total drift at `#changedAt`, when the conditions last changed. */
  #driftMs = 0;
  #changedAt: number;

  constructor(
    private readonly time: NetworkTime,
    private readonly random: Random,
    conditions: Required<Conditions>,
  ) {
    this.#conditions = conditions;
    this.#changedAt = time.now();
  }

  set(conditions: Conditions): void {
    const next = changeConditions('route.set', this.#conditions, conditions);
    this.#driftMs = this.#currentDrift();
    this.#changedAt = this.time.now();
    this.#conditions = next;
    for (const link of [...this.#open.values(), ...this.#closing]) link.resume(next);
    this.#closing = this.#closing.filter(({ hasBlockedMessages }) => hasBlockedMessages);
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
    const reason: CloseReason = { error: new Error('the route was cut') };
    for (const end of Array.from(this.#open.keys())) end.end(reason);
  }

  #currentDrift(): number {
    return (
      this.#driftMs + ((this.time.now() - this.#changedAt) * this.#conditions.clockDrift) / 1e6
    );
  }

  /** @param inner - The transport that the far end stands for, if any. */
  #pair(inner?: Transport): [BaseTransport, BaseTransport] {
    const now = (): number => (inner ? nowAt(inner) : this.time.now());
    const nearNow = (): number => now() + this.#conditions.clockOffset + this.#currentDrift();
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
    const link = new SimulatedLink(this.time, this.random, isReliable || this.#conditions.reliable);
    const end: BaseTransport = new BaseTransport({
      now,
      reliable: isReliable,
      address: inner?.address,
      buffered: () => link.buffered + (inner?.buffered ?? 0),
      send: (bytes) => {
        if (!(bytes instanceof Uint8Array)) fail('transport.send', 'bytes', 'a Uint8Array', bytes);
        link.send(this.#conditions, bytes.length, () => other().deliver(new Uint8Array(bytes)));
      },
      close: () => {
        this.#open.delete(end);
        const endOther = (): void => other().end(COMPLETED);
        // Nobody else would close an inner transport.
        if (inner) return link.forceEnd(this.#conditions, endOther);
        link.finish(this.#conditions, endOther);
        if (link.hasBlockedMessages) this.#closing.push(link);
      },
    });
    this.#open.set(end, link);
    return end;
  }
}
