import type { Subscriber } from 'rxjs';

/** When a subscriber gets each value: in the order of subscription, or after all of those. */
export type Turn = 'in order' | 'last';

/**
 * Hands the values of one Babylon callback to many subscribers.
 *
 * Babylon walks its callback lists while they change. With a callback for each subscriber,
 * `take(1), repeat()` would join the walk that it just left, and never let it end.
 */
export class Relay<T> {
  private readonly subscribers = new Set<Subscriber<T>>();
  private readonly lastSubscribers = new Set<Subscriber<T>>();
  private readonly onIdle: (inCallback: boolean) => void;
  private depth = 0;

  /** @param onIdle - Called when the last subscriber has left and no value is on its way. */
  constructor(onIdle: (inCallback: boolean) => void) {
    this.onIdle = onIdle;
  }

  get idle(): boolean {
    return this.subscribers.size === 0 && this.lastSubscribers.size === 0;
  }

  add(subscriber: Subscriber<T>, turn: Turn = 'in order'): void {
    const subscribers = turn === 'last' ? this.lastSubscribers : this.subscribers;
    subscribers.add(subscriber);
    subscriber.add(() => {
      subscribers.delete(subscriber);
      if (this.idle && this.depth === 0) this.onIdle(false);
    });
  }

  /** Whoever subscribes meanwhile starts with the next value. */
  next(value: T): void {
    if (this.idle) return;
    this.depth++;
    try {
      for (const subscriber of this.inTurn()) subscriber.next(value);
    } finally {
      this.depth--;
      if (this.idle && this.depth === 0) this.onIdle(true);
    }
  }

  complete(): void {
    for (const subscriber of this.inTurn()) subscriber.complete();
  }

  private inTurn(): Subscriber<T>[] {
    return [...this.subscribers, ...this.lastSubscribers];
  }
}
