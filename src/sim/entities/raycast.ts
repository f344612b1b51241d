import { fail, requireFinite, requireObject } from '../../internal/validate';
import { addScaled, cross, dot, type Quat, type Vec3 } from '../../math/geometry';
import type { Entity, Hit, Ray } from './entity';

const AXES = ['x', 'y', 'z'] as const;

/**
 * Finds the nearest hit. In a tie, the entity earlier in the list wins. The result has the same
 * bits in every engine.
 */
export function raycast(entities: readonly Entity[], ray: Ray): Hit | undefined {
  const nearest = new NearestHit(ray);
  for (let place = 0; place < entities.length; place++) nearest.test(entities[place]!, place);
  return nearest.hit;
}

/** A checked ray, and its nearest hit among the entities that it has been tested against. */
export class NearestHit {
  readonly origin: Vec3;
  /** The ray's direction, at length 1. */
  readonly direction: Vec3;
  /** How far away a hit still counts: the ray's own distance, or that of its nearest hit. */
  reach: number;
  readonly #mask: number;
  readonly #seat: number | undefined;
  #entity: Entity | undefined;
  #rank = Infinity;

  constructor(ray: Ray) {
    const { origin, distance = Infinity, mask = -1, seat } = ray;
    this.direction = readRayDirection(ray);
    if (!(distance >= 0)) fail('raycast', 'distance', 'a number from 0 up', distance);
    this.origin = origin;
    this.reach = distance;
    this.#mask = mask;
    this.#seat = seat;
  }

  get hit(): Hit | undefined {
    const { origin, direction, reach: distance } = this;
    const entity = this.#entity;
    return entity && { entity, distance, point: addScaled(origin, direction, distance) };
  }

  /** Entities may be tested in any order. In a tie, the one with the lower rank wins. */
  test(entity: Entity, rank: number): void {
    const { pose, shape, owner, layer = 1 } = entity;
    if (!shape || !(layer & this.#mask) || (owner !== undefined && owner === this.#seat)) return;
    const start = addScaled(this.origin, pose.position, -1);
    const found =
      'radius' in shape
        ? intersectSphere(start, this.direction, shape.radius)
        : intersectBox(
            rotateInverse(start, pose.rotation),
            rotateInverse(this.direction, pose.rotation),
            shape.size,
          );
    if (found === Infinity || !(found <= this.reach)) return;
    if (found === this.reach && rank >= this.#rank) return;
    this.#entity = entity;
    this.#rank = rank;
    this.reach = found;
  }
}

/** Checks the ray's vectors, and returns its direction at length 1. */
function readRayDirection(ray: Ray): Vec3 {
  requireVector('origin', ray.origin);
  requireVector('direction', ray.direction);
  const { direction } = ray;
  const length = Math.sqrt(dot(direction, direction));
  if (length === 0) fail('raycast', "direction's length", 'more than 0', length);
  return { x: direction.x / length, y: direction.y / length, z: direction.z / length };
}

function requireVector(name: string, vector: Vec3): void {
  requireObject('raycast', name, vector);
  if (Number.isFinite(vector.x) && Number.isFinite(vector.y) && Number.isFinite(vector.z)) return;
  for (const axis of AXES) requireFinite('raycast', `${name}.${axis}`, vector[axis]);
}

/** How far a ray goes before it meets a sphere at the origin. A miss is Infinity. */
function intersectSphere(start: Vec3, direction: Vec3, radius: number): number {
  const toClosest = -dot(start, direction);
  const closest = addScaled(start, direction, toClosest);
  // The half chord is NaN if the line misses the sphere.
  const halfChord = Math.sqrt(radius * radius - dot(closest, closest));
  return toClosest + halfChord >= 0 ? Math.max(toClosest - halfChord, 0) : Infinity;
}

/**
 * How far a ray goes before it meets an axis-aligned box at the origin, by the slab method. A miss
 * is Infinity.
 */
function intersectBox(start: Vec3, direction: Vec3, size: Vec3): number {
  const enter = Math.max(
    0,
    enterSlab(start.x, direction.x, size.x / 2),
    enterSlab(start.y, direction.y, size.y / 2),
    enterSlab(start.z, direction.z, size.z / 2),
  );
  const leave = Math.min(
    leaveSlab(start.x, direction.x, size.x / 2),
    leaveSlab(start.y, direction.y, size.y / 2),
    leaveSlab(start.z, direction.z, size.z / 2),
  );
  return enter <= leave ? enter : Infinity;
}

/** How far a ray goes before it is within `half` of the origin on one axis. */
function enterSlab(start: number, direction: number, half: number): number {
  if (direction === 0) return Math.abs(start) > half ? Infinity : 0;
  return Math.min((-half - start) / direction, (half - start) / direction);
}

function leaveSlab(start: number, direction: number, half: number): number {
  if (direction === 0) return Infinity;
  return Math.max((-half - start) / direction, (half - start) / direction);
}

/** Rotates a world vector into the local space of a body with that rotation. */
function rotateInverse(vector: Vec3, rotation: Quat | undefined): Vec3 {
  if (!rotation) return vector;
  const once = cross(vector, rotation);
  return addScaled(addScaled(vector, once, 2 * rotation.w), cross(once, rotation), 2);
}
