import { type Arrival, type ClockReadings, isDueAt, noteArrival } from '../../loop/core';
import type { ControlEvent } from '../controls';
import type { ActionTracker, ControlChange } from './action-tracker';

/** Enough for a second of an 8 kHz mouse, whose every report is four events. */
const MAX_QUEUED_EVENTS = 32_768;

interface QueuedEvent extends Arrival, ControlChange {
  duringPause: boolean;
}

const NO_EVENTS: readonly QueuedEvent[] = [];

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

  /** The events that no tick has taken yet. */
  get waiting(): readonly ControlChange[] {
    return this.#events;
  }

  add(
    { control, value, timeStamp, alreadyDown = false, interrupted = false }: ControlEvent,
    epoch: number,
    duringPause: boolean,
  ): void {
    const { stamp, nextReading } = noteArrival(this.#readings, timeStamp);
    const count = this.#events.push({
      control,
      value,
      alreadyDown,
      interrupted,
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
    for (let i = 0; i < events.length; i++) {
      for (const modifier of this.#takeModifiers(events, i)) this.#tracker.apply(modifier, isMuted);
      this.#tracker.apply(events[i]!, isMuted);
    }
  }

  /**
   * A pad is polled, and reports what changed together in the order of its buttons. This takes out
   * the presses of a chord's modifiers that came with the event at `index`, but after it.
   */
  #takeModifiers(events: QueuedEvent[], index: number): readonly QueuedEvent[] {
    const { control, value, stamp, nextReading } = events[index]!;
    if (!value || !control.startsWith('Pad')) return NO_EVENTS;
    const modifiers: QueuedEvent[] = [];
    for (let i = index + 1; i < events.length; i++) {
      const later = events[i]!;
      const isTogether = later.stamp === stamp && later.nextReading === nextReading;
      if (!isTogether || later.control === control) break;
      if (!this.#tracker.router.isModifierOf(later.control, control)) continue;
      if (!later.value) break;
      modifiers.push(...events.splice(i--, 1));
    }
    return modifiers;
  }
}
