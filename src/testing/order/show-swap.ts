import { describe } from '../../internal/validate';
import { showDivergence } from '../frame-rates';
import type { Swap } from './find-swap';
import { isBuiltIn, labelOf, showOrigin, type SlotRecord } from './slot-log';

const INTERLEAVING_HINT =
  "That tick's last result is the same in both orders. If only the last counts, emit one result " +
  "a tick, with sample(loop.ticks({ phase: 'post' })).";

/** Names the two slots, shows what their order changes, and says how to declare it. */
export function showSwap({ tick, slots, first, second, departure }: Swap, step: number): string {
  const label = (slot: SlotRecord): string => {
    const { name } = slot.place;
    const alike = slots.filter(({ place }) => place.name === name);
    if (alike.length === 1) return labelOf(slot.place);
    return `${name ? describe(name) : 'unnamed slot'} (${alike.indexOf(slot) + 1} of ${alike.length})`;
  };
  const [a, b] = [label(first), label(second)];
  const names = [`${a} first`, `${b} first`] as const;
  return [
    `the order of ${a} and ${b} changes the results, and nothing declares it.`,
    `  ${a}: ${showOrigin(first)}\n  ${b}: ${showOrigin(second)}`,
    `With the two swapped in tick ${tick}, ${showDivergence({ ...departure, names }, step)}`,
    showWayOut(first, second),
    ...(departure.endsAlike ? [INTERLEAVING_HINT] : []),
  ].join('\n\n');
}

function showWayOut({ place: first }: SlotRecord, { place: second }: SlotRecord): string {
  const keep = 'To keep the present order,';
  if (!first.name && !second.name) {
    return `${keep} subscribe the first to ticks({ name: "first" }), and the second to ticks({ after: "first" }).`;
  }
  if (first.name === second.name) {
    return "Give each slot of that name an order of its own, such as its entity's id, or let one slot do the work of all.";
  }
  const [slot, option, other] =
    first.name && !isBuiltIn(second) ? [second, 'after', first] : [first, 'before', second];
  const subject = slot.name ? describe(slot.name) : 'the unnamed slot';
  return `${keep} give ${subject} the option { ${option}: ${describe(other.name)} }.`;
}
