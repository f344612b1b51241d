// What a ray meets, found with no index: every hitbox is tested in turn. Replays depend on these
// very bits, so this file must not follow changes to `src`.
import type { Entity, Hit, Ray } from 'tickstream/sim';
import { addScaled, cross, dot, type Quat, type Vec3 } from '../../../src/math/geometry';

const AXES = ['x', 'y', 'z'] as const;

export function scan(entities: readonly Entity[], ray: Ray): Hit | undefined {
  const { origin, distance: maxDistance = Infinity, mask = -1, seat } = ray;
  const direction = unitDirection(ray);

  let nearest: Entity | undefined;
  let distance = Infinity;
  for (const entity of entities) {
    const { pose, shape, owner, layer = 1 } = entity;
    if (!shape || !(layer & mask) || (seat !== undefined && owner === seat)) continue;
    const start = addScaled(origin, pose.position, -1);
    const found =
      'radius' in shape
        ? intersectSphere(start, direction, shape.radius)
        : intersectBox(
            rotateInverse(start, pose.rotation),
            rotateInverse(direction, pose.rotation),
            shape.size,
          );
    if (found <= maxDistance && found < distance) [nearest, distance] = [entity, found];
  }
  return nearest && { entity: nearest, distance, point: addScaled(origin, direction, distance) };
}

function unitDirection(ray: Ray): Vec3 {
  const { direction } = ray;
  const length = Math.sqrt(dot(direction, direction));
  return { x: direction.x / length, y: direction.y / length, z: direction.z / length };
}

function intersectSphere(start: Vec3, direction: Vec3, radius: number): number {
  const toClosest = -dot(start, direction);
  const closest = addScaled(start, direction, toClosest);
  // The half chord is NaN if the line misses the sphere.
  const halfChord = Math.sqrt(radius * radius - dot(closest, closest));
  return toClosest + halfChord >= 0 ? Math.max(toClosest - halfChord, 0) : Infinity;
}

function intersectBox(start: Vec3, direction: Vec3, size: Vec3): number {
  let enter = 0;
  let leave = Infinity;
  for (const axis of AXES) {
    const half = size[axis] / 2;
    if (direction[axis] === 0) {
      if (Math.abs(start[axis]) > half) return Infinity;
      continue;
    }
    const low = (-half - start[axis]) / direction[axis];
    const high = (half - start[axis]) / direction[axis];
    enter = Math.max(enter, Math.min(low, high));
    leave = Math.min(leave, Math.max(low, high));
  }
  return enter <= leave ? enter : Infinity;
}

function rotateInverse(vector: Vec3, rotation: Quat | undefined): Vec3 {
  if (!rotation) return vector;
  const once = cross(vector, rotation);
  return addScaled(addScaled(vector, once, 2 * rotation.w), cross(once, rotation), 2);
}
