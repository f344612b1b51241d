import type { CommandOutcome } from '../../sim/commands';
import type { PackedCommand } from '../../sim/input';

interface Pending {
  readonly command: PackedCommand;
  /** The earliest tick that the host will put the command in. */
  readonly tick: number;
  readonly settle: (outcome: CommandOutcome) => void;
  /** False once the command is among the final inputs, or never will be. */
  isPredicted: boolean;
  outcome?: CommandOutcome;
}

/**
 * A guest's commands, from `send` to their outcomes. The guest predicts a command in the tick that
 * it asked for. If that tick turns out to lack the command, the prediction moves to the next.
 *
 *     final inputs   a  a  a
 *     own inputs     a  a  a  b  b  b
 *                       ^ asked for
 *                             ^ predicted
 */
export class GuestCommands {
  readonly #pending: Pending[] = [];

  /**
   * Adds a checked command. A command that the channel refuses at once is settled at once.
   *
   * @param send - Hands the command to the channel, with the function that takes its outcome.
   */
  add(
    command: PackedCommand,
    tick: number,
    settle: Pending['settle'],
    send: (onOutcome: Pending['settle']) => void,
  ): void {
    const pending: Pending = { command, tick, settle, isPredicted: true };
    send((outcome) => {
      pending.outcome = outcome;
      pending.isPredicted &&= outcome.status === 'applied';
    });
    if (pending.outcome) settle(pending.outcome);
    else this.#pending.push(pending);
  }

  /** @param firstOpenTick - The first tick for which the seat has no final input. */
  predictedAt(tick: number, firstOpenTick: number): readonly PackedCommand[] | undefined {
    if (!this.#pending.length) return undefined;
    const due = this.#pending.filter((each) => {
      const { isPredicted, outcome } = each;
      const at = outcome?.status === 'applied' ? outcome.tick : Math.max(each.tick, firstOpenTick);
      return isPredicted && at === tick;
    });
    return due.length ? due.map(({ command }) => command) : undefined;
  }

  /** Stops predicting the commands that have come back in the seat's final input of a tick. */
  onFinal(tick: number, commands: readonly PackedCommand[]): void {
    for (const { type, data } of commands) {
      const pending = this.#pending.find(
        ({ isPredicted, tick: wanted, command }) =>
          isPredicted && wanted <= tick && command.type === type && command.data === data,
      );
      if (pending) pending.isPredicted = false;
    }
  }

  /** Gives the senders their outcomes, in order, once this peer's own state has the commands. */
  release(confirmedTick: number): void {
    for (let outcome; (outcome = this.#pending[0]?.outcome);) {
      if (outcome.status === 'applied' && outcome.tick > confirmedTick) return;
      this.#pending.shift()!.settle(outcome);
    }
  }
}
