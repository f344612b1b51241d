import {
  checkCommand,
  type CommandOutcome,
  isRefusal,
  refusal,
  type Sender,
} from '../../sim/commands';
import type { ValidatedSimulation } from '../../sim/definition';
import type { PackedCommand } from '../../sim/input';
import { bytesOfCommand } from './input-queue';

/**
 * How fast one seat's commands enter the match. They travel with the seat's inputs, so a flood of
 * them would hold those inputs up, and stall every peer.
 */
const BYTES_PER_SECOND = 8192;
const BURST_BYTES = 2048;

/** A command that has reached the host, and has not been checked. */
export interface WaitingCommand extends PackedCommand {
  readonly sender: Sender;
  readonly settle: (outcome: CommandOutcome) => void;
}

/** Puts each command into a tick on the host, and answers its sender once that tick is confirmed. */
export class CommandIntake {
  /** The senders that wait for a tick to be confirmed. */
  readonly #unconfirmed = new Map<PackedCommand, WaitingCommand['settle']>();
  /** By seat, the bytes that its commands could still take in `tick`. A large command leaves a debt. */
  readonly #credits: { bytes: number; tick: number }[] = [];

  constructor(private readonly game: ValidatedSimulation) {}

  /**
   * Takes as many of a seat's commands as fit into a tick.
   *
   * @param next - Removes and returns the seat's oldest command, if that is due.
   */
  take(
    seat: number,
    tick: number,
    next: () => WaitingCommand | undefined,
  ): Record<Sender, PackedCommand[]> | undefined {
    const credit = (this.#credits[seat] ??= { bytes: BURST_BYTES, tick });
    const earned = ((tick - credit.tick) * BYTES_PER_SECOND) / this.game.hz;
    credit.bytes = Math.min(credit.bytes + earned, BURST_BYTES);
    credit.tick = tick;

    let taken: Record<Sender, PackedCommand[]> | undefined;
    for (let waiting; credit.bytes > 0 && (waiting = next());) {
      const checked = checkCommand(this.game, waiting, waiting.sender);
      if (isRefusal(checked)) {
        waiting.settle(checked);
        continue;
      }
      credit.bytes -= bytesOfCommand(checked);
      this.#unconfirmed.set(checked, waiting.settle);
      (taken ??= { player: [], server: [] })[waiting.sender].push(checked);
    }
    return taken;
  }

  /** Answers the senders of a confirmed tick's commands. */
  confirm(outcomes: ReadonlyMap<PackedCommand, CommandOutcome>): void {
    for (const [command, outcome] of outcomes) {
      const settle = this.#unconfirmed.get(command);
      this.#unconfirmed.delete(command);
      settle?.(outcome);
    }
  }

  /** Refuses the commands whose ticks will never be confirmed. */
  close(reason: string): void {
    for (const settle of this.#unconfirmed.values()) settle(refusal(reason));
    this.#unconfirmed.clear();
  }
}
