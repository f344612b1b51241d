import { describe } from '../../internal/validate';
import type { ResolvedSlot } from './slot';

/** A slot, and the groups of slots in its phase that it runs after, whichever side declared that. */
export interface GraphNode<S> {
  readonly place: ResolvedSlot;
  prerequisites: readonly Set<S>[];
}

/** For one name in one phase: the slots that have it, and the slots that run after or before it. */
type NameGroups<S> = Record<Role, Set<S>>;
type Direction = 'after' | 'before';
type Role = 'name' | Direction;

/**
 * Records which slots must run before which. Slots are filed in groups under the names they
 * mention, so that n slots after m others cost n + m, not n × m.
 */
export class DependencyGraph<S extends GraphNode<S>> {
  readonly #phases: readonly string[];
  /** The key is the phase's index followed by the name. */
  readonly #groupsByName = new Map<string, NameGroups<S>>();

  constructor(phases: readonly string[]) {
    this.#phases = phases;
  }

  /**
   * Adds a slot, and returns whether other slots must run after it. If no order could satisfy it,
   * throws and leaves everything as it was.
   */
  add(slot: S): boolean {
    // Most slots mention no name, so nothing can depend on them or they on anything.
    const { name, after, before } = slot.place;
    if (!name && !after.length && !before.length) return false;
    for (const [key, role] of mentions(slot.place)) {
      const named = this.#groupsByName.get(key) ?? {
        name: new Set(),
        after: new Set(),
        before: new Set(),
      };
      this.#groupsByName.set(key, named);
      named[role].add(slot);
    }
    slot.prerequisites = this.#groups(slot, 'after');
    const needed = this.#groups(slot, 'before').some((group) => group.size);

    const problem = this.#findPhaseClash(slot) ?? (needed && findCycle(slot));
    if (problem) {
      this.delete(slot);
      throw new Error(`${slot.place.call}: ${problem}`);
    }
    return needed;
  }

  delete(slot: S): void {
    for (const [key, role] of mentions(slot.place)) {
      const named = this.#groupsByName.get(key);
      named?.[role].delete(slot);
      if (named && !(named.name.size || named.after.size || named.before.size))
        this.#groupsByName.delete(key);
    }
  }

  /** A slot as an error names it. */
  show(slot: S): string {
    return `${label(slot)} (${this.#phases[slot.place.phase]} phase)`;
  }

  /** The groups, in one phase, that a slot runs after or before. */
  #groups({ place }: S, direction: Direction, phase = place.phase): Set<S>[] {
    const named = (name: string): NameGroups<S> | undefined => this.#groupsByName.get(phase + name);
    const declaredByOthers =
      place.name && named(place.name)?.[direction === 'after' ? 'before' : 'after'];
    const groups = [...place[direction].map((name) => named(name)?.name), declaredByOthers];
    return groups.filter((group) => group) as Set<S>[];
  }

  #findPhaseClash(slot: S): string | undefined {
    const own = slot.place.phase;
    for (const phase of this.#phases.keys()) {
      if (phase === own) continue;
      const direction = phase > own ? 'after' : 'before';
      for (const [other] of this.#groups(slot, direction, phase)) {
        if (other) return `${this.show(slot)} cannot run ${direction} ${this.show(other)}`;
      }
    }
    return undefined;
  }
}

/** There was no cycle before, so any cycle passes through the slot that was added. */
function findCycle<S extends GraphNode<S>>(added: S): string | undefined {
  const searched = new Set<Set<S>>();
  // A breadth-first search: iterating a Map also visits what is added to it on the way.
  const reachedFrom = new Map<S, S | undefined>([[added, undefined]]);
  for (const slot of reachedFrom.keys()) {
    for (const group of slot.prerequisites) {
      if (group.has(added)) {
        const path = [added];
        for (let at: S | undefined = slot; at; at = reachedFrom.get(at)) path.push(at);
        return `slots run after each other in a cycle (${path.map(label).join(' → ')})`;
      }
      if (searched.has(group)) continue;
      searched.add(group);
      for (const other of group) if (!reachedFrom.has(other)) reachedFrom.set(other, slot);
    }
  }
  return undefined;
}

/** The names that a slot mentions, and in which role. */
function mentions(place: ResolvedSlot): [key: string, role: Role][] {
  return (['name', 'after', 'before'] as const).flatMap((role) =>
    [place[role] ?? []].flat().map((name): [string, Role] => [place.phase + name, role]),
  );
}

function label({ place }: { readonly place: ResolvedSlot }): string {
  return place.name ? describe(place.name) : 'an unnamed slot';
}
