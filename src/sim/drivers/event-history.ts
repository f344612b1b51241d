import type { GameEvent } from '../definition';
import type { EventReport } from './match';

/**
 * The events that a local driver has confirmed, by tick. After a rewind or a seek, the history
 * gives the reports that bring a subscriber's score into line with the new tick.
 */
export class EventHistory<Event extends GameEvent> {
  /** Ticks without events have no entry. */
  readonly #byTick = new Map<number, readonly Event[]>();

  /** Stores a tick's events, replacing those of an earlier run of that tick. */
  set(tick: number, events: readonly Event[]): void {
    if (events.length) this.#byTick.set(tick, events);
    else this.forget(tick);
  }

  forget(tick: number): void {
    this.#byTick.delete(tick);
  }

  clear(): void {
    this.#byTick.clear();
  }

  /**
   * Yields the reports for a jump between two ticks. A jump back cancels the events that it undoes,
   * newest first. A jump ahead reports the skipped events as `late`.
   */
  *reportJump(from: number, to: number): Generator<EventReport<Event>> {
    for (let tick = from; tick > to; tick--) {
      const events = this.#byTick.get(tick) ?? [];
      for (let i = events.length - 1; i >= 0; i--) {
        yield { status: 'cancelled', tick, event: events[i]!, wasConfirmed: true };
      }
    }
    for (let tick = from + 1; tick <= to; tick++) {
      for (const event of this.#byTick.get(tick) ?? []) {
        yield { status: 'predicted', tick, event, late: true };
        yield { status: 'confirmed', tick, event, late: true };
      }
    }
  }
}
