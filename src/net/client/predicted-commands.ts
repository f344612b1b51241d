import { checkCommand, isRefusal } from '../../sim/commands';
import type { ValidatedSimulation } from '../../sim/definition';
import type { Settle } from '../../sim/drivers';
import type { PackedCommand } from '../../sim/input';
import type { ClientConnection, SentCommand } from '../session';

interface PredictedCommand {
  readonly sent: SentCommand;
  /** The command as the parser has checked it. */
  readonly command: PackedCommand;
  /** The tick in which the room is expected to apply the command, or has done so. */
  tick: number;
  isApplied: boolean;
}

/**
 * The player's own commands that the newest snapshot lacks. The prediction runs each in the tick
 * that the room has been asked to apply it in. A command that misses that tick moves along, just
 * ahead of the snapshots, so that its effect stays on the screen until the room has caught up.
 *
 *     snapshot's tick      10     13     16
 *     the command's tick   12     14     in the state
 */
export class PredictedCommands {
  #commands: PredictedCommand[] = [];

  constructor(private readonly game: ValidatedSimulation) {}

  /** @param tick - The prediction's next tick, or undefined before the first snapshot. */
  send(
    connection: Pick<ClientConnection<never>, 'sendCommand'>,
    packed: PackedCommand,
    tick: number | undefined,
    settle: Settle,
  ): void {
    let isAnswered = false;
    let predicted: PredictedCommand | undefined;
    const sent = connection.sendCommand({ ...packed, tick }, (outcome) => {
      isAnswered = true;
      if (predicted && outcome.status === 'applied') {
        [predicted.tick, predicted.isApplied] = [outcome.tick, true];
      } else this.#commands = this.#commands.filter((each) => each !== predicted);
      settle(outcome);
    });
    // The room runs the parser too, and its verdict is the one that counts.
    const command = checkCommand(this.game, packed, 'player');
    if (isAnswered || isRefusal(command)) return;
    this.#commands.push((predicted = { sent, command, tick: tick ?? 0, isApplied: false }));
  }

  /** The commands to predict in a tick, in the order of their sending. */
  at(tick: number): PackedCommand[] | undefined {
    if (!this.#commands.length) return undefined;
    return this.#commands.filter((each) => each.tick === tick).map(({ command }) => command);
  }

  /**
   * Drops the commands that a snapshot holds, and moves the late ones past it.
   *
   * @param count - How many of the channel's commands the room had dealt with by that tick.
   */
  noteSnapshot(tick: number, count: number): void {
    if (!this.#commands.length) return;
    this.#commands = this.#commands.filter((each) =>
      each.isApplied ? each.tick > tick : each.sent.number >= count,
    );
    let earliest = tick + 1;
    for (const each of this.#commands) earliest = each.tick = Math.max(each.tick, earliest);
  }

  /** Starts on other ticks. Only the commands that the room has yet to answer are still to come. */
  restart(): void {
    this.#commands = this.#commands.filter(({ isApplied }) => !isApplied);
    for (const each of this.#commands) each.tick = 0;
  }
}
