import { type Arrival, type ClockReadings, isDueAt, noteArrival } from '../../loop/core';
import type { Bindings } from '../actions';
import { type ControlEvent, DOWN_VALUE, isRelative, POINTER_AXES } from '../controls';
import { PAD_CONNECTED, parsePadControl } from '../devices';
import type { SeatedPlayer } from './local-player';
import type { Change, Roster } from './roster';

/** While no ticks come, the queue is emptied at this length, as in a pause. */
const MAX_QUEUED_EVENTS = 32_768;

interface QueuedChange<B extends Bindings<B>> extends Change, Arrival {
  readonly sentTo: SeatedPlayer<B>[];
  /** Whether the event came in a pause of the loop, or before its latest start. */
  isMuted: boolean;
}

/**
 * Passes each event to its player. Most go at once, so that the player's actions can turn a camera
 * before the next tick, and tell which side of a pause a press was on.
 *
 * A press that may join, and a pad that comes or goes, must change the roster in their own tick. A
 * slow frame brings the events of several ticks together, so those behind such an event wait too:
 *
 *     one frame brings    KeyW    Pad0A   Pad0B   KeyS
 *     for tick            1       2       3       3
 *     passed on           at once joins   in tick 2
 *
 * Either way the actions put an event into its own tick, by its stamp.
 */
export class Router<B extends Bindings<B>> {
  readonly #readings: ClockReadings;
  readonly #roster: Roster<B>;
  /** The controls that are pressed, by the events that have arrived. */
  readonly #pressed = new Set<string>();
  #queue: QueuedChange<B>[] = [];
  /** How many events at the head of the queue have been passed on. */
  #passedCount = 0;
  #isApplying = false;

  constructor(readings: ClockReadings, roster: Roster<B>) {
    this.#readings = readings;
    this.#roster = roster;
  }

  add(event: ControlEvent, isLoopPaused: boolean): void {
    const { pad, control } = parsePadControl(event.control) ?? {
      pad: undefined,
      control: event.control,
    };
    if (pad !== undefined && control === PAD_CONNECTED && !event.value) this.#forgetPresses(pad);
    this.#queue.push({
      event: pad === undefined ? event : { ...event, control },
      pad,
      isPress: this.#notePress(event),
      ...noteArrival(this.#readings, event.timeStamp),
      sentTo: [],
      isMuted: isLoopPaused,
    });
    if (this.#queue.length >= MAX_QUEUED_EVENTS) this.drain();
    this.#passOnAhead();
  }

  /** Applies the events of the tick that fell due at `timestamp`. */
  flush(timestamp: number, isRunning: boolean): void {
    this.#applyWhile((change) => isDueAt(this.#readings, change, timestamp), isRunning);
  }

  /** Applies every event, while the loop itself stands still. */
  drain(): void {
    this.#applyWhile(() => true, false);
  }

  /** Lets no event from before this clock reading join a player. */
  muteBefore(reading: number): void {
    for (const change of this.#queue) change.isMuted ||= change.stamp < reading;
  }

  /** Looks at the waiting events again, after the roster has changed. */
  reroute(): void {
    this.#passedCount = 0;
    this.#passOnAhead();
  }

  clear(): void {
    this.#queue = [];
    this.#passedCount = 0;
  }

  #applyWhile(isDue: (change: QueuedChange<B>) => boolean, isRunning: boolean): void {
    if (this.#isApplying || !this.#queue.length) return;
    const queue = this.#queue;
    let count = 0;
    this.#isApplying = true;
    try {
      this.#roster.startTick();
      while (count < this.#queue.length && isDue(queue[count]!)) {
        const change = queue[count++]!;
        const isUsedUp = this.#roster.apply(change, isRunning && !change.isMuted);
        if (!isUsedUp && count > this.#passedCount) this.#passOn(change);
      }
    } finally {
      queue.splice(0, count);
      this.#passedCount = Math.max(0, this.#passedCount - count);
      this.#isApplying = false;
    }
    this.#passOnAhead();
  }

  #passOnAhead(): void {
    while (!this.#isApplying && this.#passedCount < this.#queue.length) {
      const change = this.#queue[this.#passedCount]!;
      if (this.#roster.mustWait(change)) return;
      this.#passedCount++;
      this.#passOn(change);
    }
  }

  #passOn(change: QueuedChange<B>): void {
    for (const player of this.#roster.recipientsOf(change)) {
      if (change.sentTo.includes(player)) continue;
      change.sentTo.push(player);
      player.send(change.event);
    }
  }

  #notePress({ control, value, alreadyDown }: ControlEvent): boolean {
    if (isRelative(control) || POINTER_AXES.includes(control)) return false;
    const wasPressed = this.#pressed.delete(control);
    if (Math.abs(value) < DOWN_VALUE) return false;
    this.#pressed.add(control);
    return !wasPressed && !alreadyDown;
  }

  #forgetPresses(pad: number): void {
    for (const name of this.#pressed) {
      if (parsePadControl(name)?.pad === pad) this.#pressed.delete(name);
    }
  }
}
