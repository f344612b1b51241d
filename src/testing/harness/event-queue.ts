import { TOLERANCE_MS } from '../../time/frames';

/** An action, and the time at which to run it. */
export interface ScheduledEvent {
  readonly time: number;
  readonly run: () => void;
}

/** Hands out each event once, in order of time. Events at the same time keep their given order. */
export class EventQueue {
  readonly #events: readonly ScheduledEvent[];
  #next = 0;

  constructor(events: readonly ScheduledEvent[]) {
    this.#events = [...events].sort((a, b) => a.time - b.time);
  }

  get done(): boolean {
    return this.#next === this.#events.length;
  }

  /**
   * Takes the events due by `time`. The tolerance is that of ticks, so no event misses its tick.
   */
  *due(time: number): Generator<ScheduledEvent> {
    while (!this.done && this.#events[this.#next]!.time <= time + TOLERANCE_MS) {
      yield this.#events[this.#next++]!;
    }
  }
}
