import { Observable } from 'rxjs';
import { pieceStream, requireCallback, runningHost } from '../internal/cells';
import { Emitter } from '../internal/emitter';
import { describe, fail } from '../internal/validate';

/** Typed events between pipelines. `Events` maps each type to its payload, or to `void`. */
export interface Bus<Events> {
  /** The events of one type, from now on. */
  on<K extends keyof Events>(type: K): Observable<Events[K]>;
  /**
   * Delivers an event at once. First in, first out: an event published by a listener waits for the
   * current one to finish.
   *
   * Listeners may add 1,000,000 events to one delivery. More are taken for an endless cycle. They
   * are refused, and the `publish` that began the delivery throws an error that names the types.
   */
  publish<K extends keyof Events>(
    type: K,
    ...event: [Events[K]] extends [void] ? [] : [Events[K]]
  ): void;
}

const MAX_EVENTS_PER_DELIVERY = 1_000_000;

/**
 * Makes a bus.
 *
 * @example
 * const bus = createBus<{ hit: { damage: number }; gameOver: void }>();
 * bus.on('hit').subscribe(({ damage }) => shake(damage));
 * bus.publish('hit', { damage: 3 });
 */
export function createBus<Events>(): Bus<Events> {
  // Between ticks a bus holds no events, so only its listeners have anything to save.
  const host = runningHost();
  const listeners = new Map<PropertyKey, Emitter<unknown>>();
  // The events that listeners have published during this delivery, as two parallel arrays.
  let types: PropertyKey[] = [];
  let events: unknown[] = [];
  let delivering = false;

  const deliverWaiting = (): void => {
    for (let i = 0; i < types.length && i < MAX_EVENTS_PER_DELIVERY; i++)
      listeners.get(types[i]!)?.emit(events[i]);
    const delivered = types;
    types = [];
    events = [];
    delivering = false;
    if (delivered.length > MAX_EVENTS_PER_DELIVERY) throw cycleError(delivered);
  };

  return {
    on<K extends keyof Events>(type: K): Observable<Events[K]> {
      requireType('on', type);
      const event$ = new Observable<Events[K]>((subscriber) => {
        const emitter = listeners.get(type) ?? new Emitter();
        listeners.set(type, emitter);
        emitter.add(subscriber);
        return () => {
          if (!emitter.observed && listeners.get(type) === emitter) listeners.delete(type);
        };
      });
      return pieceStream(host, `on(${String(type)})`, event$);
    },

    publish(type: PropertyKey, event?: unknown): void {
      requireCallback(host, 'bus.publish');
      const emitter = listeners.get(type);
      if (!emitter) requireType('publish', type);
      if (!delivering) {
        delivering = true;
        emitter?.emit(event);
        if (types.length) deliverWaiting();
        delivering = false;
      } else if (types.length <= MAX_EVENTS_PER_DELIVERY) {
        types.push(type);
        events.push(event);
      }
    },
  };
}

export function requireType(call: string, type: unknown): void {
  if (typeof type !== 'string' && typeof type !== 'number' && typeof type !== 'symbol') {
    fail(call, 'type', 'a string, number or symbol', type);
  }
}

/** Names the types that came up more than once, which leaves out what merely led to the cycle. */
function cycleError(types: readonly PropertyKey[]): Error {
  const seen = new Set<PropertyKey>();
  const repeated = new Set<PropertyKey>();
  for (const type of types) (seen.has(type) ? repeated : seen).add(type);
  const names = [...(repeated.size ? repeated : seen)].slice(0, 20).map(describe).join(', ');
  return new Error(
    `publish: listeners published more than ${MAX_EVENTS_PER_DELIVERY} events in one delivery; look for a cycle among ${names}`,
  );
}
