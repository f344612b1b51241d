import type { Subscriber } from 'rxjs';
import { reportUnhandledError } from '../../internal/emitter';
import { DependencyGraph } from './dependency-graph';
import { type LoopObservers, slotEnded, slotStarted, type Stage } from './observers';
import { byOrder, runningOrder, type Sortable } from './running-order';
import type { ResolvedSlot } from './slot';

/** Where one timeline puts its tick or frame for its slots. */
export interface TickChannel<T, Owner = unknown> {
  readonly owner: Owner;
  /** Undefined when the timeline sits this one out. */
  value: T | undefined;
  /** How many slots read it. With none, no value need be made. */
  readers: number;
}

interface Entry<T, Owner> extends Sortable<Entry<T, Owner>> {
  readonly subscriber: Subscriber<T>;
  readonly outlet: TickChannel<T, Owner>;
}

/**
 * The subscribers of all ticks or all frames, as one flat array in running order. Changes are
 * noted as they come and settled in one linear pass before the next dispatch.
 */
export class Schedule<T, Owner = unknown> {
  readonly #phases: readonly Stage[];
  readonly #observers: LoopObservers;
  readonly #links: DependencyGraph<Entry<T, Owner>>;
  /** In `byOrder`, and then newcomers. */
  #sorted: Entry<T, Owner>[] = [];
  #running: Entry<T, Owner>[] = [];
  #sequence = 0;
  #left = 0;
  /** Whether `running` must be worked out again. */
  #stale = false;
  /** The slots of the dispatch in progress, and the index of the one that is being called. */
  #dispatching: readonly Entry<T, Owner>[] | undefined;
  #cursor = 0;

  constructor(phases: readonly Stage[], observers: LoopObservers) {
    this.#phases = phases;
    this.#observers = observers;
    this.#links = new DependencyGraph(phases);
  }

  /** The timeline whose slot is being called. */
  get runningOwner(): Owner | undefined {
    return this.#dispatching?.[this.#cursor]?.outlet.owner;
  }

  /** Lists a subscriber until it closes. Throws if its place contradicts the others'. */
  add(place: ResolvedSlot, outlet: TickChannel<T, Owner>, subscriber: Subscriber<T>): void {
    const sequence = this.#sequence++;
    const entry: Entry<T, Owner> = {
      subscriber,
      outlet,
      place,
      sequence,
      needs: [],
      placed: false,
    };
    const needed = this.#links.add(entry);

    const last = this.#sorted.at(-1);
    if (needed || (last && byOrder(last, entry) > 0)) this.#stale = true;
    this.#sorted.push(entry);
    this.#running.push(entry);
    outlet.readers++;

    subscriber.add(() => {
      outlet.readers--;
      this.#links.delete(entry);
      // What it pulled forward falls back.
      if (entry.needs.some((group) => group.size)) this.#stale = true;
      if (++this.#left * 2 > this.#sorted.length) this.#sweep();
    });
  }

  /** The slots in running order. */
  entries(): readonly Entry<T, Owner>[] {
    if (this.#left) this.#sweep();
    if (this.#stale) {
      // All but newcomers are in order already, so this sort is a merge.
      this.#running = runningOrder(this.#sorted.sort(byOrder));
      this.#stale = false;
    }
    return this.#running;
  }

  /** Gives each slot its outlet's value. A slot added meanwhile starts with the next dispatch. */
  dispatch(): void {
    const entries = (this.#dispatching = this.entries());
    const observers = this.#observers;
    const { ofSlots } = observers;
    const hasObservers = ofSlots.length > 0;
    for (let i = 0, count = entries.length; i < count; i++) {
      const entry = entries[i]!;
      const { value } = entry.outlet;
      if (value === undefined) continue;
      this.#cursor = i;
      const isObserved = hasObservers && !entry.subscriber.closed;
      if (isObserved) {
        observers.notify(ofSlots, slotStarted, entry.place.name, this.#phases[entry.place.phase]);
      }
      try {
        entry.subscriber.next(value);
      } catch (error) {
        reportUnhandledError(error);
      }
      if (isObserved) observers.notify(ofSlots, slotEnded);
    }
    this.#dispatching = undefined;
  }

  /** Makes new arrays, so that a dispatch in progress keeps its place in the old one. */
  #sweep(): void {
    const isOpen = (entry: Entry<T, Owner>): boolean => !entry.subscriber.closed;
    this.#sorted = this.#sorted.filter(isOpen);
    this.#running = this.#running.filter(isOpen);
    this.#left = 0;
  }
}
