import type { Entity } from './entity';
import { carry, indexById, isRider, parentOf, placeRiders } from './riders';

/** Whether the client in that seat draws an entity from its prediction. */
export function isPredictedBy(seat: number, { owner, predicted }: Entity): boolean {
  return owner === seat || predicted === true;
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
  const predictedIds = new Set<Entity['id']>();
  for (const entities of [past, ahead])
    for (const entity of entities) if (isPredictedBy(seat, entity)) predictedIds.add(entity.id);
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
