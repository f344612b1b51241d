import { checkCommand, CommandAllowance, isRefusal, refusal } from '../commands';
import {
  InputLatch,
  type PackedCommand,
  type PackedProfile,
  type SeatInput,
  type TickInput,
  withServerCommands,
} from '../input';
import type { SimulationRunner } from '../runner';
import type { Settle } from './pending-outcomes';

interface WaitingCommand {
  /** Null for a command from the server. */
  readonly seat: number | null;
  readonly command: PackedCommand;
  readonly settle: Settle;
}

/**
 * 'resting' is a player whom a load or a command has seated, and who has had no input since. 'left'
 * is one whose input has ended.
 */
type Occupancy = 'empty' | 'resting' | 'playing' | 'left';

const NONE: readonly WaitingCommand[] = [];

/** Gathers what the players of a local match give between two ticks: inputs and commands. */
export class LocalSeats<Input> {
  readonly latches: readonly InputLatch<Input>[];
  readonly #runner: SimulationRunner<unknown, Input>;
  readonly #profiles: readonly (PackedProfile | undefined)[];
  readonly #allowances: CommandAllowance[] = [];
  #occupancy: Occupancy[];
  #waiting: WaitingCommand[] = [];
  /** The commands in the input that `take` gave last. */
  #taken = NONE;

  constructor(
    runner: SimulationRunner<unknown, Input>,
    profiles: readonly (PackedProfile | undefined)[],
  ) {
    const { seats, input } = runner.game;
    this.#runner = runner;
    this.#profiles = profiles;
    this.latches = Array.from({ length: seats }, () => new InputLatch(input));
    this.#occupancy = this.latches.map(() => 'empty');
  }

  /** Checks a command as a server would, and keeps it for the next tick. */
  submit(seat: number | null, sent: PackedCommand, settle: Settle): void {
    const { game, tick } = this.#runner;
    const command =
      seat === null
        ? checkCommand(game, sent, 'server')
        : ((this.#allowances[seat] ??= new CommandAllowance(game.hz)).take(tick) ??
          checkCommand(game, sent, 'player'));
    if (isRefusal(command)) return settle(command);
    this.#waiting.push({ seat, command, settle });
    if (seat !== null && this.#occupancy[seat] === 'empty') this.#occupancy[seat] = 'resting';
  }

  /** Takes the next tick's input. Call `settleTaken` once that tick has run. */
  take(): TickInput {
    const seats = this.latches.map(this.#takeSeat);
    if (!this.#waiting.length) return seats;
    const taken = (this.#taken = this.#waiting.splice(0));
    const commandsOf = (sender: number | null): PackedCommand[] =>
      taken.filter(({ seat }) => seat === sender).map(({ command }) => command);
    return withServerCommands(
      seats.map((input, seat) => input && { ...input, commands: commandsOf(seat) }),
      commandsOf(null),
    );
  }

  /** Tells the senders of the latest tick's commands what became of them. */
  settleTaken(): void {
    const runner = this.#runner;
    const taken = this.#taken;
    if (taken === NONE) return;
    this.#taken = NONE;
    for (const { seat, command, settle } of taken) {
      const hasPlayer = seat === null || runner.meta.seated[seat];
      settle(hasPlayer ? runner.outcomeOf(command) : refusal('the player has left the seat'));
    }
  }

  /** Seats the players of a save. Without an input they would leave, and lose their `seatRules`. */
  restore(seated: readonly boolean[]): void {
    const hasCommand = (seat: number): boolean => this.#waiting.some((each) => each.seat === seat);
    this.#occupancy = seated.map((isSeated, seat) =>
      isSeated || hasCommand(seat) ? 'resting' : 'empty',
    );
  }

  dispose(): void {
    for (const { settle } of this.#waiting.splice(0)) settle(refusal('the match has ended'));
  }

  readonly #takeSeat = (latch: InputLatch<Input>, seat: number): SeatInput | undefined => {
    const { game, meta } = this.#runner;
    const occupancy = this.#occupancy;
    let bytes = latch.take();
    if (bytes) occupancy[seat] = 'playing';
    else if (occupancy[seat] === 'playing') occupancy[seat] = 'left';
    else if (occupancy[seat] === 'resting') bytes = game.input.packedNeutral;
    const profile = meta.seated[seat] ? undefined : this.#profiles[seat];
    return bytes && (profile ? { bytes, profile } : { bytes });
  };
}
