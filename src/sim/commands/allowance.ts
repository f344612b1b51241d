import { type Refusal, refusal } from './outcome';

/** How many commands a player may keep sending in each second of the game. */
export const COMMANDS_PER_SECOND = 30;
/** How many commands a player who has been quiet may send at once. */
export const COMMAND_BURST = 120;

/** Limits the rate of one player's commands: a token bucket that fills in the game's ticks. */
export class CommandAllowance {
  readonly #hz: number;
  #tokens = COMMAND_BURST;
  #tick = 0;

  constructor(hz: number) {
    this.#hz = hz;
  }

  /** Counts a command that arrives at `tick`. Returns a refusal if the player is over the limit. */
  take(tick: number): Refusal | undefined {
    const earned = (Math.max(0, tick - this.#tick) * COMMANDS_PER_SECOND) / this.#hz;
    this.#tokens = Math.min(COMMAND_BURST, this.#tokens + earned);
    this.#tick = tick;
    if (this.#tokens < 1) {
      return refusal(
        `too many commands: the limit is ${COMMAND_BURST} at once, and ${COMMANDS_PER_SECOND} a second`,
      );
    }
    this.#tokens--;
    return undefined;
  }
}
