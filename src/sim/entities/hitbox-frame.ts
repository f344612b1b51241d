import type { Entity } from './entity';
import { isRider } from './riders';

/** The entities that a ray can meet. */
export function withShape(entities: readonly Entity[]): readonly Entity[] {
  return entities.filter(({ shape }) => shape);
}

/** A tick's entities, or a function that makes them. */
export type EntitySource = readonly Entity[] | (() => readonly Entity[]);

/** One tick's entities. They are made, filtered and indexed only when a ray needs them. */
export class HitboxFrame {
  #entities: readonly Entity[] | undefined;
  #shaped: readonly Entity[] | undefined;
  #places: ReadonlyMap<Entity['id'], number> | undefined;
  #mixedIds: MixedIds | undefined;
  #hasRiders: boolean | undefined;

  constructor(private readonly source: EntitySource) {}

  get entities(): readonly Entity[] {
    return (this.#entities ??= typeof this.source === 'function' ? this.source() : this.source);
  }

  /** Forgets all that can be made again, since a snapshot may keep this frame for long. */
  release(): void {
    this.#entities = this.#shaped = this.#places = this.#mixedIds = undefined;
  }

  get shaped(): readonly Entity[] {
    return (this.#shaped ??= withShape(this.entities));
  }

  get hasRiders(): boolean {
    return (this.#hasRiders ??= this.entities.some(isRider));
  }

  /** Each entity's place in `entities`. Of entities that share an id, the last one counts. */
  get places(): ReadonlyMap<Entity['id'], number> {
    if (this.#places) return this.#places;
    const places = new Map<Entity['id'], number>();
    this.entities.forEach(({ id }, place) => places.set(id, place));
    return (this.#places = places);
  }

  /**
   * Finds this tick's version of each entity that has a shape in another tick. That version may
   * have no shape, or be missing.
   */
  counterpartsOf({ shaped }: HitboxFrame): readonly (Entity | undefined)[] {
    const own = this.shaped;
    // In most ticks no hitbox is added or removed.
    if (shaped.every(({ id }, index) => own[index]?.id === id)) return own;
    const { entities, places } = this;
    return shaped.map(({ id }) => {
      const place = places.get(id);
      return place === undefined ? undefined : entities[place];
    });
  }

  /** Adds the ids of the riders, of their parents, and of the entities that a seat predicts. */
  collectMixedIds(seat: number, ids: Set<Entity['id']>): void {
    const { forAll, byOwner } = (this.#mixedIds ??= findMixedIds(this.entities));
    for (const id of forAll) ids.add(id);
    for (const id of byOwner.get(seat) ?? []) ids.add(id);
  }

  /** The entities with these ids, in their order in the tick. */
  pick(ids: ReadonlySet<Entity['id']>): readonly Entity[] {
    const { entities, places } = this;
    const picked = Array.from(ids, (id) => places.get(id)).filter((place) => place !== undefined);
    return picked.sort((a, b) => a - b).map((place) => entities[place]!);
  }
}

interface MixedIds {
  readonly forAll: Entity['id'][];
  readonly byOwner: Map<number, Entity['id'][]>;
}

function findMixedIds(entities: readonly Entity[]): MixedIds {
  const { forAll, byOwner }: MixedIds = { forAll: [], byOwner: new Map() };
  for (const { id, parent, predicted, owner } of entities) {
    if (parent !== undefined) forAll.push(id, parent);
    else if (predicted) forAll.push(id);
    else if (owner === undefined) continue;
    else if (byOwner.has(owner)) byOwner.get(owner)!.push(id);
    else byOwner.set(owner, [id]);
  }
  return { forAll, byOwner };
}
