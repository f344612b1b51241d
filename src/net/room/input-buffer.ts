import type { Lag, SeatInput } from '../../sim/input';
import type { ByteLayout } from './input-batch';
import { WaitingPresses } from './waiting-presses';

/** How long a silent player's last input is repeated. */
const MAX_REPEAT_SECONDS = 0.5;
/**
 * How far ahead of the server an input may be. Of an input this far behind, only the presses count.
 */
const BUFFER_SECONDS = 2;

/**
 * One player's inputs on a server, by the tick that each is for. A tick takes exactly one input, so
 * sending more moves nobody faster. A tick whose input is missing repeats the last one, which also
 * lets a client leave out the inputs that have not changed.
 */
export class InputBuffer {
  /** The latest tick that an input was accepted for. */
  newest = 0;
  /** How many ticks early the newest input came, or 0 for a silent player. */
  spareTicks = 0;
  readonly #layout: ByteLayout;
  readonly #hz: number;
  /** The inputs that came in time, indexed by tick. */
  readonly #ring: (SeatInput | undefined)[];
  /** The newest input that came after its tick had run, without its presses. */
  #late: SeatInput | undefined;
  readonly #latePresses: WaitingPresses;
  #last: SeatInput;
  #silentTicks = 0;

  constructor(layout: ByteLayout, hz: number) {
    this.#layout = layout;
    this.#hz = hz;
    this.#latePresses = new WaitingPresses(layout, hz);
    this.#ring = Array.from({ length: Math.ceil(BUFFER_SECONDS * hz) });
    this.#last = { bytes: layout.packedNeutral };
  }

  /**
   * Stores the input for `tick`, which must be later than `newest`. A late input counts in a coming
   * tick.
   */
  add(tick: number, input: SeatInput, serverTick: number): void {
    const bufferTicks = BUFFER_SECONDS * this.#hz;
    if (tick > serverTick + bufferTicks) return;
    this.newest = tick;
    this.spareTicks = Math.max(tick - serverTick - 1, 0);
    if (tick > serverTick) this.#ring[tick % this.#ring.length] = input;
    else {
      this.#latePresses.add(tick, input);
      if (tick <= serverTick - bufferTicks) return;
      this.#late = { bytes: this.#layout.withoutPresses(input.bytes), lag: input.lag };
    }
  }

  /** Returns the input that a tick should run with. Call it for every tick, in order. */
  take(tick: number): SeatInput {
    const index = tick % this.#ring.length;
    const input = this.#ring[index] ?? this.#late;
    this.#ring[index] = this.#late = undefined;
    this.#silentTicks = input ? 0 : this.#silentTicks + 1;
    if (this.#silentTicks > MAX_REPEAT_SECONDS * this.#hz) this.spareTicks = 0;
    this.#last = input ?? this.#guess(tick);
    return this.#latePresses.apply(tick, this.#last);
  }

  #guess(tick: number): SeatInput {
    if (this.#silentTicks > MAX_REPEAT_SECONDS * this.#hz)
      return { bytes: this.#layout.packedNeutral };
    const { bytes, lag } = this.#last;
    return { bytes: this.#layout.guess(bytes), lag: lag && oneTickLater(lag, tick) };
  }
}

/**
 * Advances a lag by one tick, since a player's picture moves on while their input stays the same.
 */
function oneTickLater(lag: Lag, tick: number): Lag {
  const seen = lag.from + (lag.to - lag.from) * lag.alpha + 1;
  const from = Math.floor(seen);
  const later = from + 1 < tick ? { from, to: from + 1, alpha: seen - from } : lag;
  return lag.predicted === undefined ? later : { ...later, predicted: lag.predicted + 1 };
}
