import type { PackedInputLayout, SeatInput } from '../../sim/input';

/** How many ticks in a row may have a press before a waiting one stops looking for a free tick. */
const PATIENCE_TICKS = 8;
/** The most inputs with a press that wait. That is 8 a second for as long as a seat is kept by default. */
const MAX_WAITING = 256;

/**
 * Presses that have missed their tick, oldest first. Each gets a later one, so that each counts.
 *
 * A press keeps its own aim and lag, so that a late shot still meets what it was aimed at. A tick
 * has only one aim, so the press waits for a tick that has no press of its own.
 */
export class WaitingPresses<Input> {
  readonly #waiting: SeatInput[] = [];
  /** How many ticks in a row have had a press of their own. */
  #busyTicks = 0;

  constructor(private readonly layout: PackedInputLayout<Input>) {}

  get isFull(): boolean {
    return this.#waiting.length >= MAX_WAITING;
  }

  /** Keeps an input if it has a press, and there is room. */
  add(input: SeatInput): void {
    if (!this.isFull && this.layout.hasPress(input.bytes)) this.#waiting.push(input);
  }

  /** What a tick should take in place of `input`. Call it for every tick, in order. */
  apply(input: SeatInput): SeatInput {
    const waiting = this.#waiting;
    this.#busyTicks = this.layout.hasPress(input.bytes) ? this.#busyTicks + 1 : 0;
    if (!waiting[0]) return input;
    if (!this.#busyTicks) return waiting.shift()!;

    // A player who presses in every tick leaves none free. The press that is on time keeps its aim.
    const { bytes } = waiting[0];
    const isSameButton = this.layout.hasPress(bytes.map((byte, i) => byte & input.bytes[i]!));
    if (this.#busyTicks <= PATIENCE_TICKS || isSameButton) return input;
    waiting.shift();
    return { ...input, bytes: this.layout.merge(bytes, input.bytes) };
  }
}
