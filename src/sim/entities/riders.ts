// A rider is an entity with a `parent`. Its pose is in world space, like any other. Whenever its
// parent is drawn elsewhere than in the rider's own tick, the rider is carried along.
//
// Rays meet what these functions place, so they use only arithmetic, which gives the same bits in
// every engine.
import {
  addScaled,
  cross,
  IDENTITY,
  invert,
  multiply,
  type Pose,
  type Quat,
  type Vec3,
} from '../../math/geometry';
import type { Entity } from './entity';

export type EntitiesById = ReadonlyMap<Entity['id'], Entity>;

export function indexById(entities: readonly Entity[]): EntitiesById {
  return new Map(entities.map((entity) => [entity.id, entity]));
}

export function isRider({ parent }: Entity): boolean {
  return parent !== undefined;
}

/** Returns the entity that a rider stands on, if it is among these. */
export function parentOf({ id, parent }: Entity, entities: EntitiesById): Entity | undefined {
  return parent === undefined || parent === id ? undefined : entities.get(parent);
}

/**
 * Returns where a pose ends up if it is fixed to a body that moves from `from` to `to`. A pose
 * without a rotation gets none. Scales play no part.
 */
export function carry(pose: Pose, from: Pose, to: Pose): Pose {
  if (from === to) return pose;
  const offset = addScaled(pose.position, from.position, -1);
  if (!from.rotation && !to.rotation) {
    return { ...pose, position: addScaled(to.position, offset, 1) };
  }
  const turn = multiply(to.rotation ?? IDENTITY, invert(from.rotation ?? IDENTITY));
  const position = addScaled(to.position, rotate(offset, turn), 1);
  return pose.rotation
    ? { ...pose, position, rotation: multiply(turn, pose.rotation) }
    : { ...pose, position };
}

/**
 * Gives each entity the pose that `place` returns. `place` may ask for other entities as they have
 * been placed, so a rider can follow a parent that rides on something too. In a ring of parents,
 * the entity that closes the ring gets its parent unplaced.
 */
export function placeRiders(
  entities: readonly Entity[],
  place: (entity: Entity, placed: (id: Entity['id']) => Entity | undefined) => Pose,
): Entity[] {
  const byId = indexById(entities);
  const results = new Map<Entity, Entity>();
  const placeOnce = (entity: Entity): Entity => {
    let result = results.get(entity);
    if (result) return result;
    results.set(entity, entity);
    const pose = place(entity, placedById);
    result = pose === entity.pose ? entity : { ...entity, pose };
    results.set(entity, result);
    return result;
  };
  const placedById = (id: Entity['id']): Entity | undefined => {
    const entity = byId.get(id);
    return entity && placeOnce(entity);
  };
  return entities.map(placeOnce);
}

function rotate(vector: Vec3, rotation: Quat): Vec3 {
  const once = cross(rotation, vector);
  return addScaled(addScaled(vector, once, 2 * rotation.w), cross(rotation, once), 2);
}
