import type { Observable, Subscriber } from 'rxjs';
import { Emitter, forEachOrReport, Lifetime } from '../../internal/emitter';
import { hasLostBody, type Pair, type PairEvent } from './pairs';

/** Tells a `PairStream` how to read its events: collisions or triggers. */
export interface PairEventKind<Event> {
  isEnd(event: Event): boolean;
  /** The event that starts a pair for a late subscriber, made from the pair's latest event. */
  lateStart(latest: Event): Event;
}

/**
 * Emits the events of pairs so that each start has exactly one end, for every subscriber.
 *
 * A late subscriber first gets a start for each pair that is still together. A subscriber that is
 * added inside a handler of this stream is not late: it continues from the event that is being
 * handled. So `switchMap` can wait for the end of a start, and `repeat` does not see the same start
 * again.
 */
export class PairStream<Event> {
  readonly event$: Observable<Event>;

  readonly #kind: PairEventKind<Event>;
  readonly #lifetime = new Lifetime();
  readonly #subscribers = new Emitter<Event>();
  /** The subscribers that were added since the latest emission. */
  readonly #lateSubscribers = new Set<Subscriber<Event>>();
  /** The pairs whose start has been emitted and whose end has not, with their latest events. */
  readonly #openPairs = new Map<Pair, Event>();
  /** For each late subscriber, the open pairs whose start it has not been given. */
  readonly #unseen = new Map<Subscriber<Event>, Set<Pair>>();
  #emitting = false;

  constructor(kind: PairEventKind<Event>) {
    this.#kind = kind;
    this.event$ = this.#lifetime.stream((subscriber) => {
      this.#subscribers.add(subscriber);
      if (!this.#emitting) this.#lateSubscribers.add(subscriber);
      return () => this.#lateSubscribers.delete(subscriber);
    });
  }

  get observed(): boolean {
    return this.#subscribers.observed;
  }

  emit(events: readonly PairEvent<Event>[]): void {
    if (events.length === 0 && this.#lateSubscribers.size === 0) return;
    const unseen = this.#unseen;
    for (const lateSubscriber of this.#lateSubscribers)
      unseen.set(lateSubscriber, new Set(this.#openPairs.keys()));
    this.#lateSubscribers.clear();

    this.#emitting = true;
    for (const { pair, event } of events) {
      if (!this.#record(pair, event)) continue;
      this.#subscribers.forEach((subscriber) => {
        if (!unseen.get(subscriber)?.delete(pair)) subscriber.next(event);
        else if (!this.#kind.isEnd(event)) subscriber.next(this.#kind.lateStart(event));
      });
    }
    for (const [lateSubscriber, pairs] of unseen) {
      forEachOrReport(pairs, (pair) => this.#emitLateStart(pair, lateSubscriber));
      if (pairs.size === 0 || lateSubscriber.closed) unseen.delete(lateSubscriber);
    }
    this.#emitting = false;
  }

  clear(): void {
    this.#openPairs.clear();
    this.#unseen.clear();
  }

  complete(): void {
    this.#lifetime.end();
  }

  /**
   * Records an event, and returns whether to emit it. A disposed body only ends what it has
   * started.
   */
  #record(pair: Pair, event: Event): boolean {
    if (this.#kind.isEnd(event)) return this.#openPairs.delete(pair);
    if (hasLostBody(pair)) return false;
    this.#openPairs.set(pair, event);
    return true;
  }

  /**
   * Gives a late subscriber the start of a pair that had no event in this tick, such as a sleeping
   * pair.
   */
  #emitLateStart(pair: Pair, lateSubscriber: Subscriber<Event>): void {
    const latest = this.#openPairs.get(pair);
    // A pair that has lost a body stays unseen, so that its end is left out too.
    if (!latest || hasLostBody(pair)) return;
    this.#unseen.get(lateSubscriber)?.delete(pair);
    lateSubscriber.next(this.#kind.lateStart(latest));
  }
}
