import type { LayoutNode } from '../sim/input-layout';
import type { SeatInput } from '../sim/tick-input';

/** How many ticks in a row may have a press before a waiting one stops looking for a free tick. */
const PATIENCE_TICKS = 8;

/**
 * Presses that have missed their tick, oldest first. Each gets a later one, so that each counts.
 *
 * A press keeps its own aim and lag, so that a late shot still meets what it was aimed at. A tick
 * has only one aim, so the press waits for a tick that has no press of its own.
 */
export class WaitingPresses<Input> {
  readonly #waiting: { readonly input: SeatInput; readonly lastTick: number }[] = [];
  /** How many ticks in a row have had a press of their own. */
  #busyTicks = 0;

  constructor(private readonly layout: LayoutNode<Input>) {}

  get size(): number {
    return this.#waiting.length;
  }

  /** Keeps an input until `lastTick`, if it has a press. */
  add(input: SeatInput, lastTick: number): void {
    if (this.#hasPress(input.bytes)) this.#waiting.push({ input, lastTick });
  }

  /** What a tick should take in place of `input`. Call it for every tick, in order. */
  apply(input: SeatInput, tick: number): SeatInput {
    const waiting = this.#waiting;
    while (waiting[0] && waiting[0].lastTick < tick) waiting.shift();
    this.#busyTicks = this.#hasPress(input.bytes) ? this.#busyTicks + 1 : 0;
    if (!waiting[0]) return input;
    if (!this.#busyTicks) return waiting.shift()!.input;

    // A player who presses in every tick leaves none free. The press that is on time keeps its aim.
    const { bytes } = waiting[0].input;
    const isSameButton = this.#hasPress(bytes.map((byte, i) => byte & input.bytes[i]!));
    if (this.#busyTicks <= PATIENCE_TICKS || isSameButton) return input;
    waiting.shift();
    return { ...input, bytes: this.layout.merge(bytes, input.bytes) };
  }

  #hasPress(bytes: Uint8Array): boolean {
    return this.layout.withoutPresses(bytes) !== bytes;
  }
}
