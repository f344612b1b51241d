import type { LayoutNode } from '../sim/input-layout';
import { sameBytes, type SeatInput } from '../sim/tick-input';

/** How long a silent player's last input is repeated, in seconds. */
const PATIENCE = 0.5;
/** How far ahead of the server an input may be, and how far behind, in seconds. */
const REACH = 2;

/**
 * One player's inputs on a server, by the tick that each is for. A tick takes one whatever has
 * come, so sending more of them moves nobody faster.
 */
export class InputBuffer<Input> {
  /** The latest tick that an input was accepted for. */
  newest = 0;
  /** How many inputs wait for their ticks. */
  size = 0;
  readonly #layout: LayoutNode<Input>;
  readonly #hz: number;
  /** A ring, by tick. */
  readonly #waiting: (SeatInput | undefined)[];
  /** What came after its tick had run. Its presses still count, in the next tick. */
  #late: SeatInput | undefined;
  #last: SeatInput;
  #silentTicks = 0;

  constructor(layout: LayoutNode<Input>, hz: number) {
    this.#layout = layout;
    this.#hz = hz;
    this.#waiting = Array.from({ length: Math.ceil(REACH * hz) });
    this.#last = { bytes: layout.packedNeutral };
  }

  /** @param tick - Later than `newest`. */
  add(tick: number, input: SeatInput, serverTick: number): void {
    if (tick > serverTick + REACH * this.#hz) return;
    this.newest = tick;
    if (tick > serverTick) {
      this.#waiting[tick % this.#waiting.length] = input;
      this.size++;
    } else if (tick > serverTick - REACH * this.#hz) this.#late = this.#withLate(input);
  }

  /** Call it for every tick, in order. */
  take(tick: number): SeatInput {
    const place = tick % this.#waiting.length;
    const onTime = this.#waiting[place];
    const input = onTime ? this.#withLate(onTime) : this.#late;
    if (onTime) this.size--;
    this.#waiting[place] = this.#late = undefined;
    this.#silentTicks = input ? 0 : this.#silentTicks + 1;
    return (this.#last = input ?? this.#guess());
  }

  /** The aim is the same as before, and so is the picture that it was taken from. */
  #guess(): SeatInput {
    if (this.#silentTicks > PATIENCE * this.#hz) return { bytes: this.#layout.packedNeutral };
    return { ...this.#last, bytes: this.#layout.guess(this.#last.bytes) };
  }

  /** A late press keeps its own aim and lag, so that a late shot still meets what it was aimed at. */
  #withLate(input: SeatInput): SeatInput {
    const late = this.#late;
    if (!late || sameBytes(late.bytes, this.#layout.withoutPresses(late.bytes))) return input;
    return { ...late, bytes: this.#layout.merge(input.bytes, late.bytes) };
  }
}
