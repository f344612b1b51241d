import { type Arrival, type ClockReadings, isDueAt, noteArrival } from '../../loop/core';
import type { ControlEvent } from '../controls';
import type { ActionTracker } from './action-tracker';

/** Enough for a second of an 8 kHz mouse, whose every report is four events. */
const MAX_QUEUED_EVENTS = 32_768;

interface QueuedEvent extends Arrival {
  readonly control: string;
  readonly value: number;
  readonly alreadyDown: boolean;
  /** The epoch in which the event arrived. See `PauseGate`. */
  readonly epoch: number;
  duringPause: boolean;
}

/**
 * Holds events until their tick, by the rules of `onTick`. Unlike `onTick`'s queue, this one is
 * bounded: while no ticks come, the oldest events go to the tracker early, where they add up and
 * take no room.
 */
export class ControlQueue {
  readonly #readings: ClockReadings;
  readonly #tracker: ActionTracker;
  #events: QueuedEvent[] = [];

  constructor(readings: ClockReadings, tracker: ActionTracker) {
    this.#readings = readings;
    this.#tracker = tracker;
  }

  add(
    { control, value, timeStamp, alreadyDown = false }: ControlEvent,
    epoch: number,
    duringPause: boolean,
  ): void {
    const { stamp, nextReading } = noteArrival(this.#readings, timeStamp);
    const count = this.#events.push({
      control,
      value,
      alreadyDown,
      stamp,
      nextReading,
      epoch,
      duringPause,
    });
    if (count >= MAX_QUEUED_EVENTS) this.#apply(MAX_QUEUED_EVENTS / 2, false);
  }

  /** Applies the events that belong to the tick which fell due at `timestamp`. */
  flush(timestamp: number, isMuted: boolean): void {
    this.#applyWhile((event) => isDueAt(this.#readings, event, timestamp), isMuted);
  }

  /** Applies every queued event, whichever tick it belongs to. */
  drain(): void {
    this.#apply(this.#events.length, false);
  }

  /** Mutes every event that no tick has taken and that happened before this clock reading. */
  muteBefore(reading: number): void {
    this.#tracker.mute();
    this.#applyWhile(({ stamp }) => stamp < reading, true);
  }

  /**
   * Unmutes the queue when a tick ends a pause. Its events belong to later ticks, and are here only
   * because a slow frame brought them early.
   */
  unmute(): void {
    for (const event of this.#events) event.duringPause = false;
  }

  clear(): void {
    this.#events = [];
  }

  #applyWhile(test: (event: QueuedEvent) => boolean, isMuted: boolean): void {
    const end = this.#events.findIndex((event) => !test(event));
    this.#apply(end < 0 ? this.#events.length : end, isMuted);
  }

  #apply(count: number, isMuted: boolean): void {
    const events = this.#events.splice(0, count);
    for (const { control, value, alreadyDown, epoch, duringPause } of events) {
      this.#tracker.apply(control, value, epoch, isMuted || duringPause || alreadyDown);
    }
  }
}
