import type { Lag } from '../input';
import { blendEntities } from './blend-entities';
import type { Entity } from './entity';
import type { HitboxFrame } from './hitbox-frame';
import type { Hitboxes } from './hitboxes';
import { findPredictedIds, mixMoments } from './mix-moments';

/**
 * The entities that a player did not see at a plain blend of two ticks: those that they predict,
 * riders, and what those ride on. A rank is an entity's order in `Hitboxes.seenWith`.
 */
export interface MixedEntities {
  readonly ids: ReadonlySet<Entity['id']>;
  /** These entities as the player saw them. */
  readonly ranked: readonly (readonly [entity: Entity, rank: number])[];
  /** The ranks of all other entities. */
  readonly ranks: ReadonlyMap<Entity['id'], number>;
}

/**
 * Places the mixed entities as `Hitboxes.seenWith` does, and leaves the rest of the world alone.
 * Returns undefined if they are most of the world, or if ids do not tell the entities apart.
 */
export function placeMixedEntities(
  hitboxes: Hitboxes,
  { from, to, alpha, predicted }: Lag,
  seat: number,
): MixedEntities | undefined {
  const tick = Math.floor(predicted ?? 0);
  const pastFrames = [hitboxes.at(from), hitboxes.at(to)] as const;
  const aheadFrames =
    predicted === undefined ? undefined : ([hitboxes.at(tick), hitboxes.at(tick + 1)] as const);
  const ranks = pastFrames[alpha < 1 ? 0 : 1].places;

  const ids = new Set<Entity['id']>();
  for (const frame of [...pastFrames, ...(aheadFrames ?? [])]) {
    frame.collectMixedIds(seat, ids);
    if (ids.size > ranks.size / 2 || frame.places.size < frame.entities.length) return undefined;
  }

  const past = blendPicked(...pastFrames, alpha, ids);
  const ahead = aheadFrames && blendPicked(...aheadFrames, predicted! - tick, ids);
  const placed = ahead ? mixMoments(seat, past, ahead) : past;
  const predictedIds = ahead && findPredictedIds(seat, past, ahead);
  // The predicted entities come before all others.
  const ranked = placed.map((entity, place) => {
    const rank = predictedIds?.has(entity.id) ? place - placed.length : ranks.get(entity.id)!;
    return [entity, rank] as const;
  });
  return { ids, ranked, ranks };
}

function blendPicked(
  from: HitboxFrame,
  to: HitboxFrame,
  alpha: number,
  ids: ReadonlySet<Entity['id']>,
): readonly Entity[] {
  const picked = from.pick(ids);
  return from.entities === to.entities ? picked : blendEntities(picked, to.pick(ids), alpha);
}
