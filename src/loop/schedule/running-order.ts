import type { GraphNode } from './dependency-graph';

export interface Sortable<S> extends GraphNode<S> {
  /** Counts up with each subscription. */
  readonly sequence: number;
  /** Whether `runningOrder` has placed the slot yet. */
  placed: boolean;
}

/** The order of slots by phase, `order` and subscription, without regard to `after` and `before`. */
export function byOrder<S extends Sortable<S>>(a: S, b: S): number {
  return a.place.phase - b.place.phase || a.place.order - b.place.order || a.sequence - b.sequence;
}

/**
 * Pulls each prerequisite forward to just before the first slot that needs it.
 *
 * @param slots - Sorted `byOrder`.
 */
export function runningOrder<S extends Sortable<S>>(slots: readonly S[]): S[] {
  const order: S[] = [];
  const placedGroups = new Set<Set<S>>();
  // Depth first, on a stack of our own: a chain of slots may be deeper than the call stack.
  const stack = [...slots].reverse();
  for (const slot of slots) slot.placed = false;

  for (let slot; (slot = stack.pop());) {
    if (slot.placed) continue;
    const missing: S[] = [];
    for (const group of slot.prerequisites) {
      if (!group.size || placedGroups.has(group)) continue;
      for (const needed of group) if (!needed.placed) missing.push(needed);
      if (!missing.length) placedGroups.add(group);
    }
    if (missing.length) {
      stack.push(slot);
      for (const needed of missing.sort(byOrder).reverse()) stack.push(needed);
    } else {
      slot.placed = true;
      order.push(slot);
    }
  }
  return order;
}
