import { tryOrReport } from '../../internal/emitter';
import { TOLERANCE_MS } from '../../time/frames';

/** When an event from outside the loop happened, as far as the loop can tell. */
export interface Arrival {
  /** The event's own timestamp, or -Infinity if it has none. */
  readonly stamp: number;
  /** The first clock reading after the event arrived. The event cannot be later than that. */
  readonly nextReading: { readonly value: number };
}

/** Follows a loop's clock, so that `isDueAt` can decide which tick an event from outside belongs to. */
export class ClockReadings {
  latest = 0;
  /** Shared by the events that have arrived since the latest reading. `record` fills it in. */
  next: { value: number } | undefined;
  /** Whether the running ticks come from `loop.advance`, and so have no timestamps of their own. */
  isBypassed = false;

  record(reading: number): void {
    if (this.next) this.next.value = reading;
    this.next = undefined;
    this.latest = reading;
  }

  /** Runs ticks that the clock did not cause. Every waiting event is due in them. */
  bypass(runTicks: () => void): void {
    this.isBypassed = true;
    tryOrReport(runTicks);
    this.isBypassed = false;
  }
}

// `noteArrival` and `isDueAt` are not methods, so that a loop without input does not carry them.

/** Notes that an event has arrived. */
export function noteArrival(readings: ClockReadings, stamp: unknown): Arrival {
  return {
    stamp: typeof stamp === 'number' && !Number.isNaN(stamp) ? stamp : -Infinity,
    nextReading: (readings.next ??= { value: Infinity }),
  };
}

/** Whether an event belongs to the tick that fell due at `timestamp`, or to an earlier tick. */
export function isDueAt(
  { latest, isBypassed }: ClockReadings,
  { stamp, nextReading }: Arrival,
  timestamp: number,
): boolean {
  const clockWentBack = latest < nextReading.value && nextReading.value < Infinity;
  const isReached = Math.min(stamp, nextReading.value) <= timestamp + TOLERANCE_MS;
  return isReached || clockWentBack || isBypassed;
}
