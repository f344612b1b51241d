import { Observable, type Subscriber, type Subscription } from 'rxjs';
import { Emitter, forEachOrReport } from '../../internal/emitter';
import { isGone, type Pair, type PairEvent } from './pairs';

/** What the stream needs to know about its kind of event. */
export interface PairEventKind<Event> {
  isEnd(event: Event): boolean;
  /** The event that starts a pair for a late subscriber, made from the pair's latest event. */
  lateStart(latest: Event): Event;
}

/**
 * Emits the events of pairs so that each start has exactly one end, for every subscriber.
 *
 * A late subscriber is first told of the pairs that are still together. One that subscribes from
 * inside a handler of this stream is not late: it carries on from the event that is being handled.
 * So `switchMap` can wait for the end of a start, and `repeat` does not see the same start again.
 */
export class PairStream<Event> {
  readonly event$: Observable<Event>;

  readonly #kind: PairEventKind<Event>;
  readonly #subscribers = new Emitter<Event>();
  /** Those who have subscribed since the latest emission. */
  readonly #newcomers = new Set<Subscriber<Event>>();
  /** The pairs whose start has been emitted and whose end has not, with their latest events. */
  readonly #open = new Map<Pair, Event>();
  /** For each late subscriber, the open pairs whose start it has not been given. */
  readonly #unseen = new Map<Subscriber<Event>, Set<Pair>>();
  #emitting = false;

  constructor(kind: PairEventKind<Event>, lifetime: Subscription) {
    this.#kind = kind;
    this.event$ = new Observable((subscriber) => {
      if (lifetime.closed) return subscriber.complete();
      this.#subscribers.add(subscriber);
      if (!this.#emitting) this.#newcomers.add(subscriber);
      return () => this.#newcomers.delete(subscriber);
    });
  }

  get observed(): boolean {
    return this.#subscribers.observed;
  }

  emit(events: readonly PairEvent<Event>[]): void {
    if (events.length === 0 && this.#newcomers.size === 0) return;
    const unseen = this.#unseen;
    for (const newcomer of this.#newcomers) unseen.set(newcomer, new Set(this.#open.keys()));
    this.#newcomers.clear();

    this.#emitting = true;
    for (const { pair, event } of events) {
      if (!this.#record(pair, event)) continue;
      this.#subscribers.forEach((subscriber) => {
        if (!unseen.get(subscriber)?.delete(pair)) subscriber.next(event);
        else if (!this.#kind.isEnd(event)) subscriber.next(this.#kind.lateStart(event));
      });
    }
    for (const [newcomer, pairs] of unseen) {
      forEachOrReport(pairs, (pair) => this.#introduce(pair, newcomer));
      if (pairs.size === 0 || newcomer.closed) unseen.delete(newcomer);
    }
    this.#emitting = false;
  }

  clear(): void {
    this.#open.clear();
    this.#unseen.clear();
  }

  complete(): void {
    this.#subscribers.forEach((subscriber) => subscriber.complete());
  }

  /** Notes an event, and says whether to emit it. A disposed body only ends what it has started. */
  #record(pair: Pair, event: Event): boolean {
    if (this.#kind.isEnd(event)) return this.#open.delete(pair);
    if (isGone(pair)) return false;
    this.#open.set(pair, event);
    return true;
  }

  /** Tells a late subscriber of a pair that had no event in this tick, as when it sleeps. */
  #introduce(pair: Pair, newcomer: Subscriber<Event>): void {
    const latest = this.#open.get(pair);
    // A pair that has lost a body stays unseen, so that its end is left out too.
    if (!latest || isGone(pair)) return;
    this.#unseen.get(newcomer)?.delete(pair);
    newcomer.next(this.#kind.lateStart(latest));
  }
}
