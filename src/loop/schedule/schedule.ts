import type { Subscriber } from 'rxjs';
import { reportUnhandledError } from '../../internal/emitter';
import { DependencyGraph } from './dependency-graph';
import type { Entry, TickChannel } from './entry';
import { enterSite, type SiteOwner } from './error-site';
import type { LoopObservers, Stage } from './observers';
import { byOrder, runningOrder } from './running-order';
import type { ResolvedSlot } from './slot';

/**
 * The subscribers of all ticks or all frames, as one flat array in running order. Changes are
 * noted as they come and settled in one linear pass before the next dispatch.
 */
export class Schedule<T, Owner extends SiteOwner = SiteOwner> {
  readonly #phases: readonly Stage[];
  readonly #observers: LoopObservers;
  readonly #dependencies: DependencyGraph<Entry<T, Owner>>;
  /** The entries as `byOrder` last sorted them, followed by newer ones. */
  #sorted: Entry<T, Owner>[] = [];
  #running: Entry<T, Owner>[] = [];
  #sequence = 0;
  #closedCount = 0;
  /** Whether `running` must be worked out again. */
  #isStale = false;
  /** The slots of the dispatch in progress, and the index of the one that is being called. */
  #dispatching: readonly Entry<T, Owner>[] | undefined;
  #cursor = 0;

  constructor(phases: readonly Stage[], observers: LoopObservers) {
    this.#phases = phases;
    this.#observers = observers;
    this.#dependencies = new DependencyGraph(phases);
  }

  /** The slot that is being called. */
  get current(): Entry<T, Owner> | undefined {
    return this.#dispatching?.[this.#cursor];
  }

  /** Lists a subscriber until it closes. Throws if its place contradicts the others'. */
  add(place: ResolvedSlot, channel: TickChannel<T, Owner>, subscriber: Subscriber<T>): void {
    const entry: Entry<T, Owner> = {
      subscriber,
      channel,
      place,
      sequence: this.#sequence++,
      prerequisites: [],
      placed: false,
    };
    const needed = this.#dependencies.add(entry);

    const last = this.#sorted.at(-1);
    if (needed || (last && byOrder(last, entry) > 0)) this.#isStale = true;
    this.#sorted.push(entry);
    this.#running.push(entry);
    channel.readers++;
    this.#observers.arranger?.slotAdded(entry);

    subscriber.add(() => {
      channel.readers--;
      this.#dependencies.delete(entry);
      // The prerequisites that this slot pulled forward go back to their own places.
      if (entry.prerequisites.some((group) => group.size)) this.#isStale = true;
      if (++this.#closedCount * 2 > this.#sorted.length) this.#removeClosed();
    });
  }

  /** The slots in running order. */
  entries(): readonly Entry<T, Owner>[] {
    if (this.#closedCount) this.#removeClosed();
    if (this.#isStale) {
      // Only the new entries are out of order, so this sort is a merge.
      this.#running = runningOrder(this.#sorted.sort(byOrder));
      this.#isStale = false;
    }
    return this.#running;
  }

  /** Gives each slot its channel's value. A slot added meanwhile starts with the next dispatch. */
  dispatch(entries: readonly Entry<T, Owner>[] = this.entries()): void {
    this.#dispatching = entries;
    const outerSite = enterSite(this.#site);
    const observers = this.#observers;
    const { ofSlots } = observers;
    const hasObservers = ofSlots.length > 0;
    for (let i = 0, count = entries.length; i < count; i++) {
      const entry = entries[i]!;
      const { value } = entry.channel;
      if (value === undefined) continue;
      this.#cursor = i;
      const isObserved = hasObservers && !entry.subscriber.closed;
      if (isObserved) {
        observers.notify(
          'slotStarted',
          entry.place.name,
          this.#phases[entry.place.phase]!,
          ofSlots,
        );
      }
      try {
        entry.subscriber.next(value);
      } catch (error) {
        reportUnhandledError(error);
      }
      if (isObserved) observers.notify('slotEnded', undefined, undefined, ofSlots);
    }
    this.#dispatching = undefined;
    enterSite(outerSite);
  }

  readonly #site = () =>
    [this.#dependencies.show(this.current!), this.current!.channel.owner] as const;

  /** Makes new arrays, so that a dispatch in progress keeps its place in the old one. */
  #removeClosed(): void {
    const isOpen = (entry: Entry<T, Owner>): boolean => !entry.subscriber.closed;
    this.#sorted = this.#sorted.filter(isOpen);
    this.#running = this.#running.filter(isOpen);
    this.#closedCount = 0;
  }
}
