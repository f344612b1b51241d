import { describe } from '../../internal/validate';
import type { ResolvedSlot } from './slot';

/** A slot, and the groups of slots in its phase that it runs after: on its word or on theirs. */
export interface Linked<S> {
  readonly place: ResolvedSlot;
  needs: readonly Set<S>[];
}

/** The slots of one phase that have a name, and those that run after or before it. */
type Hub<S> = Record<Role, Set<S>>;
type Direction = 'after' | 'before';
type Role = 'name' | Direction;

/**
 * Who must run before whom. Slots are filed in groups under the names they mention, so that n
 * slots after m others cost n + m, not n × m.
 */
export class DependencyGraph<S extends Linked<S>> {
  readonly #phases: readonly string[];
  /** By phase index and name, run together. */
  readonly #hubs = new Map<string, Hub<S>>();

  constructor(phases: readonly string[]) {
    this.#phases = phases;
  }

  /**
   * Files a slot, and tells whether others run after it. If no order could satisfy it, throws and
   * leaves everything as it was.
   */
  add(slot: S): boolean {
    for (const [key, role] of mentions(slot.place)) {
      const hub = this.#hubs.get(key) ?? { name: new Set(), after: new Set(), before: new Set() };
      this.#hubs.set(key, hub);
      hub[role].add(slot);
    }
    slot.needs = this.#groups(slot, 'after');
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
      const hub = this.#hubs.get(key);
      hub?.[role].delete(slot);
      if (hub && !(hub.name.size || hub.after.size || hub.before.size)) this.#hubs.delete(key);
    }
  }

  /** The groups, in one phase, that a slot runs after or before. */
  #groups({ place }: S, direction: Direction, phase = place.phase): Set<S>[] {
    const hub = (name: string): Hub<S> | undefined => this.#hubs.get(phase + name);
    const theirs = place.name && hub(place.name)?.[direction === 'after' ? 'before' : 'after'];
    const groups = [...place[direction].map((name) => hub(name)?.name), theirs];
    return groups.filter((group) => group) as Set<S>[];
  }

  #findPhaseClash(slot: S): string | undefined {
    const own = slot.place.phase;
    const show = (shown: S): string => `${label(shown)} (${this.#phases[shown.place.phase]} phase)`;
    for (const phase of this.#phases.keys()) {
      if (phase === own) continue;
      const direction = phase > own ? 'after' : 'before';
      for (const [other] of this.#groups(slot, direction, phase)) {
        if (other) return `${show(slot)} cannot run ${direction} ${show(other)}`;
      }
    }
    return undefined;
  }
}

/** There was no cycle before, so any cycle passes through the newcomer. */
function findCycle<S extends Linked<S>>(newcomer: S): string | undefined {
  const searched = new Set<Set<S>>();
  // A breadth-first search: iterating a Map also visits what is added to it on the way.
  const reachedFrom = new Map<S, S | undefined>([[newcomer, undefined]]);
  for (const slot of reachedFrom.keys()) {
    for (const group of slot.needs) {
      if (group.has(newcomer)) {
        const path = [newcomer];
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

/** The hubs that a slot belongs to, and in which role. */
function mentions(place: ResolvedSlot): [key: string, role: Role][] {
  return (['name', 'after', 'before'] as const).flatMap((role) =>
    [place[role] ?? []].flat().map((name): [string, Role] => [place.phase + name, role]),
  );
}

function label({ place }: { readonly place: ResolvedSlot }): string {
  return place.name ? describe(place.name) : 'an unnamed slot';
}
