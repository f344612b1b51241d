import type { LayoutNode } from '../sim/input-layout';
import type { Lag, SeatInput } from '../sim/tick-input';

/** How long a silent player's last input is repeated. */
const SILENCE_SECONDS = 0.5;
/** How far ahead of the server an input may be, and how far behind. */
const REACH_SECONDS = 2;
/** How many ticks in a row may have a press before a late one stops waiting for a free tick. */
const PATIENCE_TICKS = 8;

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
  readonly #layout: LayoutNode<Input>;
  readonly #hz: number;
  /** A ring, by tick. */
  readonly #waiting: (SeatInput | undefined)[];
  /** The newest input that came after its tick had run, without its presses. */
  #late: SeatInput | undefined;
  /** The late inputs that have presses, oldest first. Each gets a tick, so that each press counts. */
  readonly #latePresses: { readonly input: SeatInput; readonly expiresAt: number }[] = [];
  #last: SeatInput;
  #silentTicks = 0;
  /** How many ticks in a row have had a press of their own. */
  #busyTicks = 0;

  constructor(layout: LayoutNode<Input>, hz: number) {
    this.#layout = layout;
    this.#hz = hz;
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
    else if (tick > serverTick - reach) {
      const bytes = this.#layout.withoutPresses(input.bytes);
      this.#late = { bytes, lag: input.lag };
      if (bytes !== input.bytes) this.#latePresses.push({ input, expiresAt: serverTick + reach });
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
    return this.#withLatePress(this.#last, tick);
  }

  #guess(tick: number): SeatInput {
    if (this.#silentTicks > SILENCE_SECONDS * this.#hz)
      return { bytes: this.#layout.packedNeutral };
    const { bytes, lag } = this.#last;
    return { bytes: this.#layout.guess(bytes), lag: lag && oneTickLater(lag, tick) };
  }

  /**
   * A late press keeps its own aim and lag, so that a late shot still meets what it was aimed at. A
   * tick has only one aim, so the press waits for a tick that has no press of its own.
   */
  #withLatePress(input: SeatInput, tick: number): SeatInput {
    const presses = this.#latePresses;
    while (presses[0] && presses[0].expiresAt < tick) presses.shift();
    const late = presses[0]?.input;
    const hasPress = this.#layout.withoutPresses(input.bytes) !== input.bytes;
    this.#busyTicks = hasPress ? this.#busyTicks + 1 : 0;
    if (!late) return input;
    if (!hasPress) return presses.shift()!.input;

    // A player who presses in every tick leaves none free. The press that is on time keeps its aim.
    if (this.#busyTicks <= PATIENCE_TICKS || this.#sharePress(late.bytes, input.bytes))
      return input;
    presses.shift();
    return { ...input, bytes: this.#layout.merge(late.bytes, input.bytes) };
  }

  /** Whether two inputs press the same button, which one tick can count only once. */
  #sharePress(a: Uint8Array, b: Uint8Array): boolean {
    const both = a.map((byte, i) => byte & b[i]!);
    return this.#layout.withoutPresses(both) !== both;
  }
}

/** What the player saw a tick later: their picture moves on while their input stays the same. */
function oneTickLater(lag: Lag, tick: number): Lag {
  const seen = lag.from + (lag.to - lag.from) * lag.alpha + 1;
  const from = Math.floor(seen);
  return from + 1 < tick ? { from, to: from + 1, alpha: seen - from } : lag;
}
