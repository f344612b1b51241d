import type { SeatInput } from '../../sim/input';
import type { ByteLayout } from './input-batch';

/** Up to this age a waiting press keeps the input that it was made with. */
const MAX_OWN_INPUT_SECONDS = 0.5;
/** How many ticks in a row may have a press before a waiting one stops looking for a free tick. */
const MAX_BUSY_TICKS = 8;
/** The most presses that wait. That is 8 a second for as long as a seat is kept by default. */
const MAX_WAITING_PRESSES = 256;

/**
 * Presses that have missed their tick, oldest first. Each gets a later tick, so that each counts.
 *
 * A recent press is played with its own input and lag, so that a late shot still meets what it was
 * aimed at. A tick has only one aim, so that press waits for a tick with no press of its own. An
 * old press is added to the live input instead, so that a backlog never takes control from the
 * player.
 */
export class WaitingPresses {
  readonly #waiting: { readonly tick: number; readonly input: SeatInput }[] = [];
  /** How many ticks in a row have had a press of their own. */
  #busyTicks = 0;

  constructor(
    private readonly layout: ByteLayout,
    private readonly hz: number,
  ) {}

  get isFull(): boolean {
    return this.#waiting.length >= MAX_WAITING_PRESSES;
  }

  /** Keeps the input that was made for `tick`, if it has a press and the queue has room. */
  add(tick: number, input: SeatInput): void {
    if (!this.isFull && this.layout.hasPress(input.bytes)) this.#waiting.push({ tick, input });
  }

  /**
   * Returns the input that `tick` should take in place of `live`. Call it for every tick, in order.
   */
  apply(tick: number, live: SeatInput): SeatInput {
    const { layout } = this;
    this.#busyTicks = layout.hasPress(live.bytes) ? this.#busyTicks + 1 : 0;
    const oldest = this.#waiting[0];
    if (!oldest) return live;
    const isRecent = tick - oldest.tick <= MAX_OWN_INPUT_SECONDS * this.hz;
    if (isRecent && !this.#busyTicks) return this.#waiting.shift()!.input;

    // A player who presses in every tick leaves none free. The press that is on time keeps its aim.
    if (isRecent && this.#busyTicks <= MAX_BUSY_TICKS) return live;
    const { bytes } = oldest.input;
    const isSameButton = layout.hasPress(bytes.map((byte, i) => byte & live.bytes[i]!));
    if (isSameButton) return live;
    this.#waiting.shift();
    return { ...live, bytes: layout.merge(bytes, live.bytes) };
  }
}
