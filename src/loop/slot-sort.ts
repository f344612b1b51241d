import type { Linked } from './slot-links';

export interface Sortable<S> extends Linked<S> {
  /** When it subscribed. */
  readonly sequence: number;
  /** Its `order`, or that of the slot which pulled it forward. */
  rank: number;
  /** Whether it pulled others forward, which fall back when it leaves. */
  pulls: boolean;
}

/** Holds between any two slots in running order, so a newcomer can be merged in by it. */
export function byRank<S extends Sortable<S>>(a: S, b: S): number {
  return a.place.phase - b.place.phase || a.rank - b.rank;
}

function byOrder<S extends Sortable<S>>(a: S, b: S): number {
  return a.place.phase - b.place.phase || a.place.order - b.place.order || a.sequence - b.sequence;
}

const UNPLACED = Infinity;

/**
 * Puts slots in running order: by phase, `order` and subscription, with each prerequisite pulled
 * forward to just before the first slot that needs it.
 */
export function sortSlots<S extends Sortable<S>>(slots: S[]): S[] {
  const placed: S[] = [];
  const placedGroups = new Set<Set<S>>();
  const stack: S[] = [];

  /** Stacks what must be placed first, the earliest on top, and tells whether there was any. */
  const stackNeeds = ({ needs }: S): boolean => {
    const missing: S[] = [];
    for (const group of needs) {
      if (!group.size || placedGroups.has(group)) continue;
      for (const needed of group) if (needed.rank === UNPLACED) missing.push(needed);
      if (!missing.length) placedGroups.add(group);
    }
    for (const needed of missing.sort(byOrder).reverse()) stack.push(needed);
    return missing.length > 0;
  };

  for (const slot of slots) {
    slot.rank = UNPLACED;
    slot.pulls = false;
  }
  // Depth first, on a stack of our own: a chain of slots may be deeper than the call stack.
  for (const root of slots.sort(byOrder)) {
    for (let slot: S | undefined = root; slot; slot = stack.pop()) {
      if (slot.rank !== UNPLACED) continue;
      stack.push(slot);
      if (slot.needs.length && stackNeeds(slot)) {
        slot.pulls = true;
      } else {
        slot.rank = root.place.order;
        placed.push(stack.pop()!);
      }
    }
  }
  return placed;
}
