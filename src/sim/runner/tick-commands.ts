import { fail, requireString } from '../../internal/validate';
import { type CommandOutcome, type Refusal, refusal, unpackData } from '../commands';
import type { Command } from '../definition';
import type { PackedCommand, TickInput } from '../input';

/** One tick's commands as the rules get them, and the refusals that the rules have made. */
export class TickCommands {
  /** The server's commands, and then each seat's in turn. */
  readonly list: readonly Command[];
  readonly #packed = new Map<Command, PackedCommand>();
  readonly #refusals = new Map<PackedCommand, Refusal>();

  constructor(input: TickInput) {
    const add = (seat: number | null, commands: readonly PackedCommand[] = []): void => {
      for (const packed of commands)
        this.#packed.set({ seat, type: packed.type, data: unpackData(packed.data) }, packed);
    };
    add(null, input.serverCommands);
    input.forEach((each, seat) => add(seat, each?.commands));
    this.list = Object.freeze([...this.#packed.keys()]);
  }

  /** The first reason that a command is given stands. */
  readonly refuse = (command: Command, reason: string): void => {
    const packed = this.#packed.get(command);
    if (!packed) fail('refuse', 'command', "one of this tick's commands, and not a copy", command);
    requireString('refuse', 'reason', reason);
    if (!this.#refusals.has(packed)) this.#refusals.set(packed, refusal(reason));
  };

  outcomeOf(command: PackedCommand, tick: number): CommandOutcome {
    return this.#refusals.get(command) ?? { status: 'applied', tick };
  }
}

/** Shared by every tick without commands, so that such a tick allocates nothing for them. */
export const NO_COMMANDS: TickCommands = /* @__PURE__ */ new TickCommands([]);
