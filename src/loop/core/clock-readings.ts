import { TOLERANCE_MS } from '../../time/frames';

/** When an event from outside the loop happened, as far as the loop can tell. */
export interface Arrival {
  /** The event's own timestamp, or -Infinity if it has none. */
  readonly stamp: number;
  /** The first clock reading after the event arrived. The event cannot be later than that. */
  readonly nextReading: { readonly value: number };
}

/** Follows a loop's clock, to decide which tick an event from outside belongs to. */
export class ClockReadings {
  #latest = 0;
  /** Shared by the events that have arrived since the latest reading. `record` fills it in. */
  #next: { value: number } | undefined;
  #isBypassed = false;

  get latest(): number {
    return this.#latest;
  }

  /** Whether the running ticks come from `loop.advance`, and so have no timestamps of their own. */
  get isBypassed(): boolean {
    return this.#isBypassed;
  }

  record(reading: number): void {
    if (this.#next) this.#next.value = reading;
    this.#next = undefined;
    this.#latest = reading;
  }

  /** Runs ticks that the clock did not cause. Every waiting event is due in them. */
  bypass(runTicks: () => void): void {
    this.#isBypassed = true;
    try {
      runTicks();
    } finally {
      this.#isBypassed = false;
    }
  }

  /** Notes that an event has arrived. */
  arrive(stamp: unknown): Arrival {
    return {
      stamp: typeof stamp === 'number' && !Number.isNaN(stamp) ? stamp : -Infinity,
      nextReading: (this.#next ??= { value: Infinity }),
    };
  }

  /** Whether an event belongs to the tick that fell due at `timestamp`, or to an earlier tick. */
  isDue({ stamp, nextReading }: Arrival, timestamp: number): boolean {
    const clockWentBack = this.#latest < nextReading.value && nextReading.value < Infinity;
    const isReached = Math.min(stamp, nextReading.value) <= timestamp + TOLERANCE_MS;
    return isReached || clockWentBack || this.#isBypassed;
  }
}
