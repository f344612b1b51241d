import type { Arrival, ClockReadings } from '../../loop/core';
import type { ControlEvent } from '../controls';
import type { ActionTracker } from './action-tracker';

/** Enough for a second of an 8 kHz mouse, whose every report is four events. */
const CAPACITY = 32_768;

interface Waiting extends Arrival {
  readonly control: string;
  readonly value: number;
  readonly alreadyDown: boolean;
  /** See `PauseGate`. */
  readonly epoch: number;
  duringPause: boolean;
}

/**
 * Holds events until their tick, by the rules of `onTick`. Unlike that queue it is bounded: while
 * no ticks come, the oldest events go to the tracker early, where they add up and take no room.
 */
export class ControlQueue {
  readonly #readings: ClockReadings;
  readonly #tracker: ActionTracker;
  #waiting: Waiting[] = [];

  constructor(readings: ClockReadings, tracker: ActionTracker) {
    this.#readings = readings;
    this.#tracker = tracker;
  }

  add(
    { control, value, timeStamp, alreadyDown = false }: ControlEvent,
    epoch: number,
    duringPause: boolean,
  ): void {
    const { stamp, nextReading } = this.#readings.arrive(timeStamp);
    const count = this.#waiting.push({
      control,
      value,
      alreadyDown,
      stamp,
      nextReading,
      epoch,
      duringPause,
    });
    if (count >= CAPACITY) this.#apply(CAPACITY / 2, false);
  }

  /** Applies the events that belong to the tick which fell due at `timestamp`. */
  flush(timestamp: number, isMuted: boolean): void {
    this.#applyWhile((event) => this.#readings.isDue(event, timestamp), isMuted);
  }

  /** Applies all that has arrived, whichever tick it belongs to. */
  drain(): void {
    this.#apply(this.#waiting.length, false);
  }

  /** Mutes all that no tick has taken and that happened before this clock reading. */
  muteBefore(reading: number): void {
    this.#tracker.mute();
    this.#applyWhile(({ stamp }) => stamp < reading, true);
  }

  /** A tick has ended the pause. Events of later ticks, which a slow frame brought early, count. */
  unmute(): void {
    for (const event of this.#waiting) event.duringPause = false;
  }

  clear(): void {
    this.#waiting = [];
  }

  #applyWhile(test: (event: Waiting) => boolean, isMuted: boolean): void {
    const end = this.#waiting.findIndex((event) => !test(event));
    this.#apply(end < 0 ? this.#waiting.length : end, isMuted);
  }

  #apply(count: number, isMuted: boolean): void {
    for (const { control, value, alreadyDown, epoch, duringPause } of this.#waiting.splice(
      0,
      count,
    )) {
      this.#tracker.apply(control, value, epoch, isMuted || duringPause || alreadyDown);
    }
  }
}
