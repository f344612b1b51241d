import { describe } from '../../internal/validate';
import { labelOf, type Scope, showOrigin, type SlotLog } from './slot-log';

/** Describes each name in an `after` or a `before` that no slot had in the whole run. */
export function findUnmatchedNames({ mentions, names }: SlotLog): string[] {
  return [...mentions.values()]
    .filter(({ slot, name }) => !names.get(slot.scope)?.has(name))
    .map(
      ({ slot, option, name }) =>
        `${labelOf(slot.place)} is to run ${option} ${describe(name)}, but no slot of ${slot.scope} ever had that name. ` +
        `${suggest(name, slot.scope, names, slot.place.name)}\n  (${showOrigin(slot)})`,
    );
}

function suggest(name: string, scope: Scope, names: SlotLog['names'], own?: string): string {
  const elsewhere = [...names].find(([, others]) => others.has(name));
  if (elsewhere) return `A slot of ${elsewhere[0]} has it, and those have an order of their own.`;
  const [nearest] = [...(names.get(scope) ?? [])]
    .filter((other) => other !== own)
    .map((other) => ({ other, edits: countEdits(name.toLowerCase(), other.toLowerCase()) }))
    .filter(({ edits }) => edits <= Math.max(1, name.length / 3))
    .sort((a, b) => a.edits - b.edits);
  return nearest
    ? `Did you mean ${describe(nearest.other)}?`
    : 'Remove the name, or play long enough for that slot to be subscribed.';
}

/** The fewest letters to add, drop, replace or swap with a neighbour, to turn one word into another. */
function countEdits(from: string, to: string): number {
  const rows = [Array.from({ length: to.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= from.length; i++) {
    const [above, row] = [rows[i - 1]!, [i]];
    for (let j = 1; j <= to.length; j++) {
      const replace = above[j - 1]! + Number(from[i - 1] !== to[j - 1]);
      const isSwap = i > 1 && j > 1 && from[i - 1] === to[j - 2] && from[i - 2] === to[j - 1];
      const swap = isSwap ? rows[i - 2]![j - 2]! + 1 : Infinity;
      row.push(Math.min(above[j]! + 1, row[j - 1]! + 1, replace, swap));
    }
    rows.push(row);
  }
  return rows[from.length]![to.length]!;
}
