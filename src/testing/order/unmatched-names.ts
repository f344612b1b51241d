import { nearestName } from '../../internal/util';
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
  const others = [...(names.get(scope) ?? [])].filter((other) => other !== own);
  const nearest = nearestName(name, others);
  return nearest !== undefined
    ? `Did you mean ${describe(nearest)}?`
    : 'Remove the name, or play long enough for that slot to be subscribed.';
}
