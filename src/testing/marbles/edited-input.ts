import type { ControlEvent } from '../../input/controls';
import {
  type Entry,
  type InputEntry,
  type OutsideEntry,
  ticksOfEntries,
} from '../../recording/format';
import type { TestHarness } from '../harness';
import type { ColumnEdit } from './control-rows';

/**
 * Sends a recording's input with a diagram's edits. A drawn event is sent as its tick begins.
 *
 * Readers take events in the order of arrival, and a long frame brings several ticks' events at
 * once. A drawn event would be stuck behind those of later ticks, so they wait for their own ticks.
 */
export class EditedInput {
  readonly #harness: TestHarness;
  readonly #ticks: ReadonlyMap<OutsideEntry, number>;
  readonly #firstTick: number;
  readonly #edits: readonly ColumnEdit[];
  /** The ticks with drawn events that have yet to begin. */
  readonly #editedTicks: number[];
  readonly #waiting: { readonly tick: number; readonly event: ControlEvent }[] = [];

  constructor(
    harness: TestHarness,
    entries: readonly Entry[],
    firstTick: number,
    edits: readonly ColumnEdit[],
  ) {
    this.#harness = harness;
    this.#ticks = ticksOfEntries(entries);
    this.#firstTick = firstTick;
    this.#edits = edits;
    this.#editedTicks = edits.flatMap(({ events }, column) =>
      events.length ? firstTick + column : [],
    );
  }

  /** Takes a recorded event at its recorded moment. */
  receive(event: ControlEvent, entry: InputEntry): void {
    const tick = this.#ticks.get(entry)!;
    if (this.#edits[tick - this.#firstTick]?.dropped.has(event.control)) return;
    const mustWait = this.#waiting.length || tick > (this.#editedTicks[0] ?? Infinity);
    if (mustWait) this.#waiting.push({ tick, event });
    else this.#harness.sendEvent(event);
  }

  startTick(tick: number): void {
    const harness = this.#harness;
    const { timestamp } = harness.tick!;
    while (this.#waiting[0] && this.#waiting[0].tick <= tick) {
      const { event } = this.#waiting.shift()!;
      const isStampLate = (event.timeStamp ?? -Infinity) > timestamp;
      harness.sendEvent(isStampLate ? { ...event, timeStamp: timestamp } : event);
    }
    if (this.#editedTicks[0] !== tick) return;
    this.#editedTicks.shift();
    for (const event of this.#edits[tick - this.#firstTick]!.events) {
      harness.sendEvent({ ...event, timeStamp: timestamp });
    }
  }
}
