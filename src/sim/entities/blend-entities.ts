import { lerpVec3, type Pose, type Quat } from '../../math/geometry';
import type { Entity } from './entity';
import { carry, indexById, isRider, parentOf, placeRiders } from './riders';

/**
 * Blends the entities `alpha` of the way between two ticks. The result lists the entities of `from`
 * while alpha is below 1, and the entities of `to` from then on. Past 1, poses are extrapolated. An
 * entity that has teleported between the ticks stands still. A rider keeps its place on its parent.
 *
 * Drawing and raycasts both use this blend, so it uses only arithmetic and `sqrt`, which give the
 * same bits in every engine.
 */
export function blendEntities(
  from: readonly Entity[],
  to: readonly Entity[],
  alpha: number,
): readonly Entity[] {
  if (alpha === 1 || from === to) return to;
  if (alpha === 0) return from;
  const [present, others] = alpha > 1 ? [to, from] : [from, to];

  let byId: Map<Entity['id'], Entity> | undefined;
  const blended = present.map((entity, index) => {
    // In most ticks no entity is added or removed, so the map is built only on demand.
    let other = others[index];
    if (other?.id !== entity.id) {
      other = (byId ??= new Map(others.map((each) => [each.id, each]))).get(entity.id);
    }
    return blendEntity(entity, other, alpha);
  });
  return present.some(isRider) ? blendRiders(blended, from, to, alpha) : blended;
}

/**
 * Blends an entity with its version in the other tick, if it has one. `entity` is from the earlier
 * tick, or from the later one if alpha is past 1.
 */
export function blendEntity(entity: Entity, other: Entity | undefined, alpha: number): Entity {
  if (!other || hasTeleported(entity, other)) return entity;
  const pose =
    alpha > 1
      ? blendPose(other.pose, entity.pose, alpha)
      : blendPose(entity.pose, other.pose, alpha);
  return { ...entity, pose };
}

/**
 * Blends each rider again, relative to its parent. A straight line would cut the corner on a parent
 * that turns. A rider that steps on or off between the ticks keeps the straight line.
 */
function blendRiders(
  blended: readonly Entity[],
  from: readonly Entity[],
  to: readonly Entity[],
  alpha: number,
): readonly Entity[] {
  const ticks = [indexById(from), indexById(to)];
  return placeRiders(blended, (rider, placed) => {
    if (!isRider(rider)) return rider.pose;
    const poses: Pose[] = [];
    for (const entities of ticks) {
      const version = entities.get(rider.id);
      if (!version || hasTeleported(version, rider)) continue;
      const parent = version.parent === rider.parent ? parentOf(version, entities) : undefined;
      const drawnParent = parent && placed(parent.id);
      if (!drawnParent) return rider.pose;
      poses.push(carry(version.pose, parent.pose, drawnParent.pose));
    }
    const [first = rider.pose, second] = poses;
    return second ? blendPose(first, second, alpha) : first;
  });
}

/** Whether the rules have marked a teleport between two moments of one entity. */
export function hasTeleported(a: Pick<Entity, 'teleports'>, b: Pick<Entity, 'teleports'>): boolean {
  return (a.teleports ?? 0) !== (b.teleports ?? 0);
}

export function blendPose(from: Pose, to: Pose, alpha: number): Pose {
  const position = lerpVec3(from.position, to.position, alpha);
  const pose: Pose = to.rotation
    ? { position, rotation: nlerp(from.rotation ?? to.rotation, to.rotation, alpha) }
    : { position };
  return to.scale ? { ...pose, scale: lerpVec3(from.scale ?? to.scale, to.scale, alpha) } : pose;
}

/**
 * A normalised linear blend. It takes the shortest arc, like `slerp`, but at a slightly uneven
 * speed.
 */
function nlerp(from: Quat, to: Quat, alpha: number): Quat {
  const dot = from.x * to.x + from.y * to.y + from.z * to.z + from.w * to.w;
  const a = 1 - alpha;
  const b = dot < 0 ? -alpha : alpha;
  const x = from.x * a + to.x * b;
  const y = from.y * a + to.y * b;
  const z = from.z * a + to.z * b;
  const w = from.w * a + to.w * b;
  const length = Math.sqrt(x * x + y * y + z * z + w * w);
  return { x: x / length, y: y / length, z: z / length, w: w / length };
}
