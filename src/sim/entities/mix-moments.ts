import type { Entity } from './entity';
import { carry, indexById, isRider, parentOf, placeRiders } from './riders';

/** Whether the client in that seat draws an entity from its prediction. */
export function isPredictedBy(seat: number, { owner, predicted }: Entity): boolean {
  return owner === seat || predicted === true;
}

/** The ids of the entities that the client in that seat predicts in any of these moments. */
export function findPredictedIds(
  seat: number,
  ...moments: (readonly Entity[])[]
): ReadonlySet<Entity['id']> {
  const ids = new Set<Entity['id']>();
  for (const entities of moments)
    for (const entity of entities) if (isPredictedBy(seat, entity)) ids.add(entity.id);
  return ids;
}

/**
 * Returns the world as a client draws it, from its two moments. The entities that the client
 * predicts come from `ahead`, and the others from `past`. Each rider stands on its parent,
 * whichever moment that is from.
 */
export function mixMoments(
  seat: number,
  past: readonly Entity[],
  ahead: readonly Entity[],
): readonly Entity[] {
  const predictedIds = findPredictedIds(seat, past, ahead);
  const mixed = [
    ...ahead.filter(({ id }) => predictedIds.has(id)),
    ...past.filter(({ id }) => !predictedIds.has(id)),
  ];
  if (!mixed.some(isRider)) return mixed;

  const [pastById, aheadById] = [indexById(past), indexById(ahead)];
  return placeRiders(mixed, (entity, placed) => {
    const parent = parentOf(entity, predictedIds.has(entity.id) ? aheadById : pastById);
    const drawnParent = parent && placed(parent.id);
    return drawnParent ? carry(entity.pose, parent.pose, drawnParent.pose) : entity.pose;
  });
}
