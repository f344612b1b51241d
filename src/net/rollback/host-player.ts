import { CommandAllowance, type CommandOutcome, refusal, type Sender } from '../../sim/commands';
import type { PackedCommand, PackedProfile, SeatInput } from '../../sim/input';
import { MAX_PENDING_COMMANDS } from '../commands';
import type { CommandIntake, WaitingCommand } from './command-intake';
import type { PeerInput } from './input-queue';

/** What the host's own page adds to the inputs of seat 0: its profile, and its commands. */
export class HostPlayer {
  readonly #waiting: WaitingCommand[] = [];
  readonly #allowance: CommandAllowance;
  readonly #next = (): WaitingCommand | undefined => this.#waiting.shift();
  #tick = 0;

  constructor(
    private readonly intake: CommandIntake,
    private readonly profile: PackedProfile | undefined,
    hz: number,
  ) {
    this.#allowance = new CommandAllowance(hz);
  }

  submit(sent: PackedCommand, sender: Sender, settle: (outcome: CommandOutcome) => void): void {
    if (this.#waiting.length >= MAX_PENDING_COMMANDS) {
      return settle(refusal(`too many commands: ${MAX_PENDING_COMMANDS} are waiting for a tick`));
    }
    const overLimit = sender === 'player' ? this.#allowance.take(this.#tick) : undefined;
    if (overLimit) settle(overLimit);
    else this.#waiting.push({ ...sent, sender, settle });
  }

  /** Adds the commands that are due to one of seat 0's inputs, and the profile to the first. */
  readonly complete = (input: SeatInput, tick: number): PeerInput => {
    this.#tick = tick;
    const taken = this.#waiting.length ? this.intake.take(0, tick, this.#next) : undefined;
    const profile = tick === 1 ? this.profile : undefined;
    if (!taken && !profile) return input;
    return { ...input, profile, commands: taken?.player, serverCommands: taken?.server };
  };

  close(reason: string): void {
    for (const { settle } of this.#waiting.splice(0)) settle(refusal(reason));
  }
}
