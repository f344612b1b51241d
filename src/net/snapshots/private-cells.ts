// An operator such as `delay` or `withLatestFrom` keeps the values that pass it, and a snapshot
// carries what operators keep. So a command or a profile would reach every player, although the
// rules never gave it to them. A cell that keeps one is withheld instead. That part of the
// pipeline is then silent in the client's prediction, and its results come with the state.
import { isPlainObject } from '../../internal/data';
import type { ValidatedSimulation } from '../../sim/definition';
import { type CellList, type SavedRules, withholdCells } from '../../sim/rules';

/**
 * Withholds the cells that keep a profile, or a command from anyone but the player in `seat`. Returns
 * the same object if there are none.
 */
export function withoutPrivateCells(
  rules: SavedRules,
  { commands = {} }: ValidatedSimulation,
  seat: number | undefined,
): SavedRules {
  // Values are known by their shape, since a load and a spread both make copies.
  const isPrivate = (value: unknown): boolean => {
    if (Array.isArray(value)) return value.some(isPrivate);
    if (!isPlainObject(value)) return false;
    if ('data' in value) {
      if (value.source === 'server' || value.source === 'client') return true;
      const isCommand =
        'seat' in value && typeof value.type === 'string' && Object.hasOwn(commands, value.type);
      if (isCommand) return value.seat !== seat;
    }
    return Object.values(value).some(isPrivate);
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
