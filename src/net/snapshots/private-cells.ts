// An operator such as `delay` or `withLatestFrom` keeps the values that pass it, and a snapshot
// carries what operators keep. So a command or a profile would reach every player, although the
// rules never gave it to them. A cell that keeps one is withheld instead. That part of the
// pipeline is then silent in the client's prediction, and its results come with the state.
import { isPlainObject } from '../../internal/data';
import { hashData } from '../../math/hash';
import { unpackData } from '../../sim/commands';
import type { Command, ValidatedSimulation } from '../../sim/definition';
import type { PackedCommand } from '../../sim/input';
import { type CellList, type SavedRules, withholdCells } from '../../sim/rules';
import type { SimulationRunner } from '../../sim/runner';

/**
 * Tells a player's own commands from all others. A command names only its seat, and a cell may
 * still keep a command from the seat's previous holder.
 */
export class OwnCommands {
  /** The hashes of the seat's commands that the cells kept before this player came. */
  readonly #inherited = new Set<number>();

  /** Create this between two ticks, when the player is given the seat. */
  constructor(
    runner: SimulationRunner,
    readonly seat: number,
  ) {
    const rules = runner.game.commands && runner.saveRules();
    if (!rules) return;
    // The seat's own rules end with their holder. In a restored room, they are this player's.
    const lists = [rules.shared, rules.rules, rules.seats.filter((_, each) => each !== seat)];
    visitCommands(lists, runner.game, (command) => {
      if (command.seat === seat) this.#inherited.add(hashCommand(command));
    });
  }

  /** Notes a command that the player has sent. An equal command is then no secret from them. */
  add({ type, data }: PackedCommand): void {
    if (this.#inherited.size) this.#inherited.delete(hashCommand({ type, data: unpackData(data) }));
  }

  has(command: Command): boolean {
    if (command.seat !== this.seat) return false;
    return !this.#inherited.size || !this.#inherited.has(hashCommand(command));
  }
}

/**
 * Withholds the cells that keep a profile, or a command that may not be shown. Returns the same
 * object if there are none.
 */
export function withoutPrivateCells(
  rules: SavedRules,
  game: ValidatedSimulation,
  mayShow: (command: Command) => boolean,
): SavedRules {
  const isPrivate = (value: unknown): boolean => {
    if (Array.isArray(value)) return value.some(isPrivate);
    if (!isPlainObject(value)) return false;
    if (isProfile(value)) return true;
    return isCommand(value, game) ? !mayShow(value) : Object.values(value).some(isPrivate);
  };
  let isChanged = false;
  const cut = (list: CellList | null): CellList | null => {
    const shown = list && withholdCells(list, isPrivate);
    isChanged ||= shown !== list;
    return shown;
  };
  const lists = { shared: cut(rules.shared), rules: cut(rules.rules), seats: rules.seats.map(cut) };
  return isChanged ? { ...rules, ...lists } : rules;
}

function visitCommands(
  value: unknown,
  game: ValidatedSimulation,
  visit: (command: Command) => void,
): void {
  if (isPlainObject(value) && isCommand(value, game)) visit(value);
  else if (Array.isArray(value) || isPlainObject(value))
    for (const each of Object.values(value)) visitCommands(each, game, visit);
}

// A profile and a command are known by their shape, since a load and a spread both make copies.
function isProfile(value: Record<string, unknown>): boolean {
  return 'data' in value && (value.source === 'server' || value.source === 'client');
}

function isCommand(
  value: Record<string, unknown>,
  { commands = {} }: ValidatedSimulation,
): value is Record<string, unknown> & Command {
  const { type } = value;
  return (
    'data' in value && 'seat' in value && typeof type === 'string' && Object.hasOwn(commands, type)
  );
}

function hashCommand({ type, data }: Pick<Command, 'type' | 'data'>): number {
  return hashData({ type, data });
}
