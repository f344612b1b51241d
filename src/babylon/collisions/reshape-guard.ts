import { intercept } from '../../internal/util';
import { type BodyId, instancesOf, type World } from '../havok';

/**
 * From Babylon's `PhysicsShapeType`. The types before it are convex, and have no child shapes or
 * triangles.
 */
const CONTAINER_SHAPE = 5;

/**
 * Havok's next step never returns if a mesh or container shape is replaced while it is part of a
 * trigger's overlap. This guard takes such a body out of its world for the change of shape, which
 * makes Havok forget the old shape's pieces. Returns a function that removes the guard.
 */
export function guardReshaping({ plugin }: World, overlaps: (id: BodyId) => boolean): () => void {
  const havok = plugin._hknp;

  const isCompound = (id: BodyId): boolean => {
    const [, [shapeId]] = havok.HP_Body_GetShape(id);
    // A shape that has been disposed is not listed, and may have been of any type.
    return (plugin._shapes.get(shapeId)?.type ?? CONTAINER_SHAPE) >= CONTAINER_SHAPE;
  };

  return intercept(plugin, 'setShape', (setShape, body, shape) => {
    const leaving = [...instancesOf(body).entries()]
      .filter(([, { hpBodyId }]) => overlaps(hpBodyId) && isCompound(hpBodyId))
      .map(([index, instance]) => ({
        index,
        instance,
        linear: body.getLinearVelocity(index),
        angular: body.getAngularVelocity(index),
      }));

    for (const { instance } of leaving)
      havok.HP_World_RemoveBody(instance.worldRegion.world, instance.hpBodyId);
    setShape(body, shape);
    for (const { index, instance, linear, angular } of leaving) {
      havok.HP_World_AddBody(instance.worldRegion.world, instance.hpBodyId, false);
      instance.worldTransformOffset = havok.HP_Body_GetWorldTransformOffset(instance.hpBodyId)[1];
      body.setLinearVelocity(linear, index);
      body.setAngularVelocity(angular, index);
    }
  });
}
