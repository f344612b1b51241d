import type { GameEvent } from '../../sim/definition';
import type { EventReport } from '../../sim/drivers';

/** How many events are remembered. A save is seldom more than some seconds old. */
const MAX_REMEMBERED_EVENTS = 4096;

/**
 * Remembers the latest events that a room has confirmed. A room that is restored from an older save
 * has lost some of them, and those must be taken back.
 */
export class ConfirmedEvents<Event extends GameEvent> {
  readonly #events: { readonly tick: number; readonly event: Event }[] = [];

  add(tick: number, event: Event): void {
    const events = this.#events;
    // The oldest go in batches, so that adding takes constant time.
    if (events.push({ tick, event }) >= 2 * MAX_REMEMBERED_EVENTS)
      events.splice(0, MAX_REMEMBERED_EVENTS);
  }

  /** Forgets the events after that tick, and returns the reports that cancel them, newest first. */
  revokeAfter(tick: number): EventReport<Event>[] {
    const reports: EventReport<Event>[] = [];
    while ((this.#events.at(-1)?.tick ?? -1) > tick)
      reports.push({ status: 'cancelled', ...this.#events.pop()!, wasConfirmed: true });
    return reports;
  }

  clear(): void {
    this.#events.length = 0;
  }
}
