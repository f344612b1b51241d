import type { ControlEvent } from '../../input/controls';
import { loopOf } from '../../loop/core';
import { type Entry, type InputEntry, ticksOfEntries } from '../../recording/format';
import type { Playback } from '../playback';
import type { ColumnEdit } from './control-rows';

/** What a diagram changes in a recording's input. */
export interface InputEdits {
  readonly firstTick: number;
  readonly columns: readonly ColumnEdit[];
  /** The controls that have rows. */
  readonly controls: ReadonlySet<string>;
}

/**
 * Sends a recording's input with a diagram's edits. A drawn event is sent as its tick begins.
 *
 * Readers take events in the order of arrival, and a long frame brings several ticks' events at
 * once. A drawn event would be stuck behind those of later ticks, and a dropped one would let those
 * behind it come early. Around an edit, recorded events therefore wait for their own ticks.
 *
 * Rules that change the loop's own speed move the ticks to other frames. From then on, the controls
 * that have rows follow the ticks, and the others follow the frames.
 */
export class EditedInput {
  readonly #playback: Playback;
  readonly #edits: InputEdits;
  /** The recorded events that have been neither sent nor dropped, in order, with their ticks. */
  readonly #unsent = new Map<InputEntry, number>();
  /** Those of them whose recorded moment has passed. */
  readonly #waiting: InputEntry[] = [];
  /** The events of the controls that have rows, last first. Each leaves as its tick begins. */
  readonly #drawn: InputEntry[] = [];
  /** The ticks with drawn events that have yet to begin. */
  readonly #editedTicks: number[];
  #hasDroppedInFrame = false;

  constructor(playback: Playback, entries: readonly Entry[], edits: InputEdits) {
    this.#playback = playback;
    this.#edits = edits;
    for (const [entry, tick] of ticksOfEntries(entries)) {
      if (entry.kind !== 'input') continue;
      this.#unsent.set(entry, tick);
      if (edits.controls.has(entry.event.control)) this.#drawn.push(entry);
    }
    this.#drawn.reverse();
    this.#editedTicks = edits.columns.flatMap(({ events }, column) =>
      events.length ? edits.firstTick + column : [],
    );
  }

  /** Takes over the playback's input. Call this before the playback runs. */
  connect(): void {
    const playback = this.#playback;
    const { game, observers, readings } = loopOf(playback.harness.loop);
    playback.sendInput = (_, entry) => this.#receive(entry);
    observers.add({
      tickStarted: () => this.#startTick(game.counter.index, game.counter.timestamp),
      frameEnded: () => {
        this.#hasDroppedInFrame = false;
        this.#sendWaiting(game.counter.index + 1, readings.latest);
      },
    });
  }

  /** Takes a recorded event at its recorded moment. */
  #receive(entry: InputEntry): void {
    const tick = this.#unsent.get(entry);
    if (tick === undefined) return;
    if (this.#playback.hasDrifted) {
      if (this.#edits.controls.has(entry.event.control)) return;
      // With an early stamp, the event keeps no drawn one waiting behind it.
      this.#sendWaiting(Infinity, this.#latestReading());
      return this.#send(entry, this.#latestReading());
    }
    if (this.#isDropped(entry, tick)) return void (this.#hasDroppedInFrame = true);
    const isNearEdit = this.#hasDroppedInFrame || tick > (this.#editedTicks[0] ?? Infinity);
    if (isNearEdit || this.#waiting.length) this.#waiting.push(entry);
    else this.#send(entry, Infinity);
  }

  #startTick(tick: number, timestamp: number): void {
    this.#sendWaiting(tick, timestamp);
    for (let entry; (entry = this.#drawn.at(-1)); this.#drawn.pop()) {
      if ((this.#unsent.get(entry) ?? tick) > tick) break;
      this.#send(entry, timestamp);
    }
    if (this.#editedTicks[0] !== tick) return;
    this.#editedTicks.shift();
    for (const event of this.#edits.columns[tick - this.#edits.firstTick]!.events) {
      this.#playback.harness.sendEvent({ ...event, timeStamp: timestamp });
    }
  }

  #sendWaiting(lastTick: number, latestStamp: number): void {
    while (this.#waiting[0] && (this.#unsent.get(this.#waiting[0]) ?? lastTick) <= lastTick) {
      this.#send(this.#waiting.shift()!, latestStamp);
    }
  }

  /** Sends a recorded event once, unless it is dropped, with a stamp no later than `latestStamp`. */
  #send(entry: InputEntry, latestStamp: number): void {
    const tick = this.#unsent.get(entry);
    this.#unsent.delete(entry);
    if (tick === undefined || this.#isDropped(entry, tick)) return;
    const isLate = (entry.event.timeStamp ?? -Infinity) > latestStamp;
    const event: ControlEvent = { ...entry.event, ...(isLate && { timeStamp: latestStamp }) };
    this.#playback.harness.sendEvent(event);
  }

  #isDropped({ event }: InputEntry, tick: number): boolean {
    return !!this.#edits.columns[tick - this.#edits.firstTick]?.dropped.has(event.control);
  }

  #latestReading(): number {
    return loopOf(this.#playback.harness.loop).readings.latest;
  }
}
