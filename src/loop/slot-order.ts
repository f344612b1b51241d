import type { Subscriber } from 'rxjs';
import { report } from '../internal/report';
import type { Place } from './slot';
import { SlotLinks } from './slot-links';
import { byRank, type Sortable, sortSlots } from './slot-sort';

/** Where one timeline puts its tick or frame for its slots. */
export interface Outlet<T> {
  /** Undefined when the timeline sits this one out. */
  value: T | undefined;
  /** How many slots read it. With none, no value need be made. */
  readers: number;
}

interface Entry<T> extends Sortable<Entry<T>> {
  readonly subscriber: Subscriber<T>;
  readonly outlet: Outlet<T>;
}

/**
 * The subscribers of all ticks or all frames, as one flat array in running order. Changes are
 * noted as they come and settled before the next dispatch, with the least work that will do.
 */
export class SlotOrder<T> {
  readonly #links: SlotLinks<Entry<T>>;
  #entries: Entry<T>[] = [];
  #sequence = 0;
  #highestOrder = -Infinity;
  #left = 0;
  /** A newcomer at the end belongs further up, but moves nobody else. */
  #unmerged = false;
  /** What is pulled forward may have changed. */
  #unlinked = false;

  constructor(phases: readonly string[]) {
    this.#links = new SlotLinks(phases);
  }

  /** Lists a subscriber until it closes. Throws if its place contradicts the others'. */
  add(place: Place, outlet: Outlet<T>, subscriber: Subscriber<T>): void {
    const { order } = place;
    const sequence = this.#sequence++;
    const entry: Entry<T> = {
      subscriber,
      outlet,
      place,
      sequence,
      needs: [],
      rank: order,
      pulls: false,
    };
    const links = this.#links;
    const needed = links.add(entry);

    const last = this.#entries.at(-1);
    this.#unmerged ||= !!last && byRank(last, entry) > 0;
    this.#unlinked ||= needed || (order < this.#highestOrder && entry.needs.some((it) => it.size));
    this.#highestOrder = Math.max(this.#highestOrder, order);
    this.#entries.push(entry);
    outlet.readers++;

    subscriber.add(() => {
      outlet.readers--;
      links.delete(entry);
      this.#unlinked ||= entry.pulls;
      if (++this.#left * 2 > this.#entries.length) this.#sweep();
    });
  }

  /** Gives each slot its outlet's value. A slot added meanwhile starts with the next dispatch. */
  dispatch(): void {
    if (this.#left || this.#unmerged || this.#unlinked) this.#settle();
    const entries = this.#entries;
    for (let i = 0, count = entries.length; i < count; i++) {
      const { outlet, subscriber } = entries[i]!;
      try {
        if (outlet.value !== undefined) subscriber.next(outlet.value);
      } catch (error) {
        report(error);
      }
    }
  }

  #settle(): void {
    if (this.#left) this.#sweep();
    // The array is sorted up to its newcomers, so these sorts come down to a merge.
    if (this.#unlinked) this.#entries = sortSlots(this.#entries);
    else if (this.#unmerged) this.#entries.sort(byRank);
    this.#unmerged = this.#unlinked = false;
  }

  /** Makes a new array, so that a dispatch in progress keeps its place in the old one. */
  #sweep(): void {
    this.#entries = this.#entries.filter(({ subscriber }) => !subscriber.closed);
    this.#left = 0;
  }
}
