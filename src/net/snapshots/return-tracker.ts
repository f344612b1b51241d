import type { Entity } from '../../sim/entities';
import type { Lag } from '../../sim/input';
import { malformed } from '../wire';

/** How long an absence and its end are remembered. A client blends no snapshots that far apart. */
const MEMORY_SECONDS = 5;

/** How many neighbours may leave at once before the rest of a list is compared the slow way. */
const MAX_LOOKAHEAD = 16;

/** An entity that was away, and the tick in which it came back. */
export type Return = readonly [id: Entity['id'], tick: number];

/**
 * Finds the entities that leave and come back under the same id. Two snapshots alone may not show
 * that, and the client would then slide the entity from the one place to the other.
 *
 *     tick        3  4  5  6
 *     entity      a  a     a
 *     snapshots   a        a, returned in tick 6
 */
export class ReturnTracker {
  readonly #memoryTicks: number;
  #present: readonly Entity['id'][] = [];
  #latestReturnTick = -1;
  /** When each entity left, and when each came back. Both maps are in the order of their ticks. */
  readonly #left = new Map<Entity['id'], { readonly tick: number }>();
  readonly #returned = new Map<
    Entity['id'],
    { readonly tick: number; readonly hasShape: boolean }
  >();

  constructor(hz: number) {
    this.#memoryTicks = MEMORY_SECONDS * hz;
  }

  /** The recent returns of the entities that are present. */
  get returns(): Return[] {
    if (!this.#returned.size) return [];
    return Array.from(this.#returned, ([id, { tick }]) => [id, tick]);
  }

  /** Whether any of these entities was among the latest that were added. */
  hasAnyOf(ids: ReadonlySet<Entity['id']>): boolean {
    return ids.size > 0 && this.#present.some((id) => ids.has(id));
  }

  /** Takes the entities of a tick. The ticks come in order. */
  add(tick: number, entities: readonly Entity[]): void {
    const before = this.#present;
    forgetBefore(this.#left, tick - this.#memoryTicks);
    forgetBefore(this.#returned, tick - this.#memoryTicks);
    // In most ticks no entity comes or goes.
    const isSame =
      before.length === entities.length && entities.every(({ id }, i) => id === before[i]);
    if (isSame) return;

    const present = (this.#present = entities.map(({ id }) => id));
    const { gone, come } = compareIds(before, present);
    for (const index of come) {
      const { id, shape } = entities[index]!;
      // An entity that has only changed its place in the list is in both.
      if (gone.delete(id) || !this.#left.delete(id)) continue;
      this.#returned.set(id, { tick, hasShape: !!shape });
      this.#latestReturnTick = tick;
    }
    for (const id of gone) {
      this.#left.set(id, { tick });
      this.#returned.delete(id);
    }
  }

  /**
   * Takes over the returns after the tick `since` from a tracker of the whole state, in place of
   * `add`.
   *
   * @param listVisible - Lists the entities whose returns may be told. Most ticks do not need it.
   */
  adopt(
    whole: ReturnTracker,
    tick: number,
    since: number,
    listVisible: () => readonly Entity[],
  ): void {
    forgetBefore(this.#returned, tick - this.#memoryTicks);
    if (whole.#latestReturnTick <= since) return;
    for (const { id } of listVisible()) {
      const record = whole.#returned.get(id);
      if (!record || record.tick <= since) continue;
      this.#returned.delete(id);
      this.#returned.set(id, record);
    }
  }

  /**
   * Keeps a ray from meeting a hitbox on its way between two lives. A lag that spans the return of
   * its entity is narrowed to the same moment between two adjacent ticks, which show the absence.
   */
  narrowLag(lag: Lag): Lag {
    if (lag.alpha === 0 || lag.alpha === 1) return lag;
    for (const { tick, hasShape } of this.#returned.values()) {
      if (!hasShape || tick <= lag.from || tick > lag.to) continue;
      const seen = lag.from + (lag.to - lag.from) * lag.alpha;
      const from = Math.floor(seen);
      return { ...lag, from, to: from + 1, alpha: seen - from };
    }
    return lag;
  }
}

/**
 * Walks two lists side by side, and passes over the ids that they have in step. Returns the other ids
 * of `before`, and the places of the other ids of `now`.
 */
function compareIds(
  before: readonly Entity['id'][],
  now: readonly Entity['id'][],
): { gone: Set<Entity['id']>; come: number[] } {
  const gone = new Set<Entity['id']>();
  const come: number[] = [];
  let from = 0;
  for (let to = 0; to < now.length; to++) {
    const end = Math.min(from + MAX_LOOKAHEAD, before.length);
    let match = from;
    while (match < end && before[match] !== now[to]) match++;
    if (match === end) come.push(to);
    else {
      while (from < match) gone.add(before[from++]!);
      from++;
    }
  }
  while (from < before.length) gone.add(before[from++]!);
  return { gone, come };
}

function forgetBefore(records: Map<Entity['id'], { readonly tick: number }>, oldest: number): void {
  for (const [id, { tick }] of records) {
    if (tick >= oldest) return;
    records.delete(id);
  }
}

/** Checks the returns that came from a server. */
export function readReturns(data: unknown = []): readonly Return[] {
  if (Array.isArray(data) && data.every(isReturn)) return data;
  throw malformed("a snapshot's returns are not pairs of an id and a tick");
}

function isReturn(data: unknown): data is Return {
  if (!Array.isArray(data)) return false;
  const [id, tick]: unknown[] = data;
  return (typeof id === 'string' || typeof id === 'number') && Number.isInteger(tick);
}
