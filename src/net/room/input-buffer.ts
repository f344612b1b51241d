import type { Lag, PackedInputLayout, SeatInput } from '../../sim/input';
import { WaitingPresses } from './waiting-presses';

/** How long a silent player's last input is repeated. */
const SILENCE_SECONDS = 0.5;
/** How far ahead of the server an input may be, and how far behind for more than its presses to count. */
const REACH_SECONDS = 2;

/**
 * One player's inputs on a server, by the tick that each is for. A tick takes one whatever has
 * come, so sending more of them moves nobody faster. A tick without one repeats the last, which is
 * also how a client leaves out the inputs that have not changed.
 */
export class InputBuffer<Input> {
  /** The latest tick that an input was accepted for. */
  newest = 0;
  /** How many ticks that input had to spare when it came. It is 0 for a silent player. */
  spareTicks = 0;
  readonly #layout: PackedInputLayout<Input>;
  readonly #hz: number;
  /** A ring, by tick. */
  readonly #waiting: (SeatInput | undefined)[];
  /** The newest input that came after its tick had run, without its presses. */
  #late: SeatInput | undefined;
  readonly #latePresses: WaitingPresses<Input>;
  #last: SeatInput;
  #silentTicks = 0;

  constructor(layout: PackedInputLayout<Input>, hz: number) {
    this.#layout = layout;
    this.#hz = hz;
    this.#latePresses = new WaitingPresses(layout, hz);
    this.#waiting = Array.from({ length: Math.ceil(REACH_SECONDS * hz) });
    this.#last = { bytes: layout.packedNeutral };
  }

  /** @param tick - Later than `newest`. */
  add(tick: number, input: SeatInput, serverTick: number): void {
    const reach = REACH_SECONDS * this.#hz;
    if (tick > serverTick + reach) return;
    this.newest = tick;
    this.spareTicks = Math.max(tick - serverTick - 1, 0);
    if (tick > serverTick) this.#waiting[tick % this.#waiting.length] = input;
    else {
      this.#latePresses.add(tick, input);
      if (tick <= serverTick - reach) return;
      this.#late = { bytes: this.#layout.withoutPresses(input.bytes), lag: input.lag };
    }
  }

  /** Call it for every tick, in order. */
  take(tick: number): SeatInput {
    const place = tick % this.#waiting.length;
    const input = this.#waiting[place] ?? this.#late;
    this.#waiting[place] = this.#late = undefined;
    this.#silentTicks = input ? 0 : this.#silentTicks + 1;
    if (this.#silentTicks > SILENCE_SECONDS * this.#hz) this.spareTicks = 0;
    this.#last = input ?? this.#guess(tick);
    return this.#latePresses.apply(tick, this.#last);
  }

  #guess(tick: number): SeatInput {
    if (this.#silentTicks > SILENCE_SECONDS * this.#hz)
      return { bytes: this.#layout.packedNeutral };
    const { bytes, lag } = this.#last;
    return { bytes: this.#layout.guess(bytes), lag: lag && oneTickLater(lag, tick) };
  }
}

/** What the player saw a tick later: their picture moves on while their input stays the same. */
function oneTickLater(lag: Lag, tick: number): Lag {
  const seen = lag.from + (lag.to - lag.from) * lag.alpha + 1;
  const from = Math.floor(seen);
  return from + 1 < tick ? { from, to: from + 1, alpha: seen - from } : lag;
}
