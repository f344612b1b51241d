import { blendEntity } from './blend-entities';
import type { Entity, Hit, Ray } from './entity';
import { HitboxIndex } from './hitbox-index';
import type { MixedEntities } from './mixed-entities';
import { NearestHit, raycast } from './raycast';

/** Fewer hitboxes than this are scanned, which is faster than any index. */
export const MIN_INDEXED_HITBOXES = 32;
/** A list is indexed only once scanning it has cost more than an index does. */
const RAYS_BEFORE_INDEX = 4;

/** The world as some rays meet it. Each kind gives the hits that `raycast` gives on a plain list. */
export interface RayTargets {
  cast(ray: Ray): Hit | undefined;
}

/** Hitboxes that are already where the rays meet them. */
export class ListedTargets implements RayTargets {
  #rays = 0;
  #index: HitboxIndex | undefined;

  constructor(private readonly entities: readonly Entity[]) {}

  cast(ray: Ray): Hit | undefined {
    const { entities } = this;
    if (entities.length < MIN_INDEXED_HITBOXES || this.#rays++ < RAYS_BEFORE_INDEX)
      return raycast(entities, ray);
    const nearest = new NearestHit(ray);
    this.#index ??= new HitboxIndex(entities);
    this.#index.search(nearest, (place) => nearest.test(entities[place]!, place));
    return nearest.hit;
  }
}

/** Hitboxes at a moment between two ticks. Only those that a ray comes near are blended. */
export class BlendedTargets implements RayTargets {
  readonly #blended = new Map<number, Entity>();

  /** @param mixed - The entities that a blend alone does not place, if there are any. */
  constructor(
    private readonly index: HitboxIndex,
    private readonly alpha: number,
    private readonly mixed?: MixedEntities,
  ) {}

  cast(ray: Ray): Hit | undefined {
    const { index, mixed } = this;
    const nearest = new NearestHit(ray);
    for (const [entity, rank] of mixed?.ranked ?? []) nearest.test(entity, rank);
    index.search(nearest, (place) => {
      const { id } = index.entities[place]!;
      if (!mixed) nearest.test(this.#blend(place), place);
      else if (!mixed.ids.has(id)) nearest.test(this.#blend(place), mixed.ranks.get(id)!);
    });
    return nearest.hit;
  }

  #blend(place: number): Entity {
    let entity = this.#blended.get(place);
    if (!entity) {
      entity = blendEntity(this.index.entities[place]!, this.index.counterparts[place], this.alpha);
      this.#blended.set(place, entity);
    }
    return entity;
  }
}
