import { checkCommand, isRefusal } from '../../sim/commands';
import type { ValidatedSimulation } from '../../sim/definition';
import type { Settle } from '../../sim/drivers';
import type { PackedCommand } from '../../sim/input';
import type { ClientConnection, SentCommand } from '../session';

interface PredictedCommand {
  readonly sent: SentCommand;
  /** The command as the parser has checked it. */
  readonly command: PackedCommand;
  /**
   * The tick that predicts the command. It moves only at a snapshot, when the prediction starts
   * again. Otherwise one run could meet the command twice.
   */
  tick: number;
  /** The tick in which the prediction last ran the command, and so dated its events. */
  ranTick?: number | undefined;
  /** The tick in which the room has applied the command, once that is known. */
  appliedTick?: number;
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
      if (predicted && outcome.status === 'applied') predicted.appliedTick = outcome.tick;
      else this.#commands = this.#commands.filter((each) => each !== predicted);
      settle(outcome);
    });
    // The room runs the parser too, and its verdict is the one that counts.
    const command = checkCommand(this.game, packed, 'player');
    if (isAnswered || isRefusal(command)) return;
    const earliest = this.#commands.at(-1)?.tick ?? 0;
    this.#commands.push((predicted = { sent, command, tick: Math.max(tick ?? 0, earliest) }));
  }

  /** The commands to predict in a tick, in the order of their sending. */
  at(tick: number): PackedCommand[] | undefined {
    if (!this.#commands.length) return undefined;
    const due = this.#commands.filter((each) => each.tick === tick);
    for (const each of due) each.ranTick = tick;
    return due.map(({ command }) => command);
  }

  /** The earliest tick that may have a predicted event whose command is still to come. */
  get firstOpenTick(): number {
    return Math.min(...this.#commands.map(({ ranTick = Infinity }) => ranTick));
  }

  /**
   * Drops the commands that a snapshot holds, and moves the late ones past it.
   *
   * @param count - How many of the channel's commands the room had dealt with by that tick.
   */
  noteSnapshot(tick: number, count: number): void {
    if (!this.#commands.length) return;
    this.#commands = this.#commands.filter((each) =>
      each.appliedTick === undefined ? each.sent.number >= count : each.appliedTick > tick,
    );
    let earliest = tick + 1;
    for (const each of this.#commands)
      earliest = each.tick = Math.max(each.appliedTick ?? each.tick, earliest);
  }

  /** Starts on other ticks. Only the commands that the room has yet to answer are still to come. */
  restart(): void {
    this.#commands = this.#commands.filter(({ appliedTick }) => appliedTick === undefined);
    for (const each of this.#commands) [each.tick, each.ranTick] = [0, undefined];
  }
}
