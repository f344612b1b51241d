import { BoxTree } from '../../internal/spatial';
import { dot, type Pose, type Vec3 } from '../../math/geometry';
import type { Entity, Shape } from './entity';
import type { NearestHit } from './raycast';

// The index only rules hitboxes out, and must never rule out one that the exact test would hit. So
// every box is padded by far more than that test can round away, and what no box is sure to hold
// gets a box around the whole world.
const RELATIVE_PADDING = 1e-9;
const MIN_PADDING = 1e-150;
/** Past this, the exact test's squares may overflow. */
const MAX_COORDINATE = 1e100;
const WORLD_EXTENT = 1e300;
/** A rotation whose squared length is not 1 stretches its box, by up to twice the difference. */
const ROTATION_TOLERANCE = 1e-3;
const STRETCH_FACTOR = 1.01;
const DIRECTION_TOLERANCE = 1e-12;

/**
 * Finds the hitboxes that a ray may meet. Each is boxed along its whole way between two ticks, so
 * one index serves every shooter who saw a moment between those ticks.
 */
export class HitboxIndex {
  readonly #tree: BoxTree;

  /**
   * @param entities - A tick's entities with a shape.
   * @param counterparts - Their versions in the later tick. Without one, an entity stands still.
   */
  constructor(
    readonly entities: readonly Entity[],
    readonly counterparts: readonly (Entity | undefined)[] = [],
  ) {
    const boxes = new Float64Array(6 * entities.length);
    for (let place = 0; place < entities.length; place++) {
      const { pose, shape } = entities[place]!;
      const other = place < counterparts.length ? (counterparts[place]?.pose ?? pose) : pose;
      writeBox(boxes, 6 * place, shape!, pose, other);
    }
    this.#tree = new BoxTree(boxes);
  }

  /** Visits the place of each entity that the ray may meet within its reach. */
  search(ray: NearestHit, visit: (place: number) => void): void {
    const size = sizeOf(ray.origin);
    // A direction whose length overflowed or underflowed has not come out at length 1.
    const isUnit = Math.abs(dot(ray.direction, ray.direction) - 1) < DIRECTION_TOLERANCE;
    if (isUnit && size < MAX_COORDINATE) this.#tree.search(ray, size * RELATIVE_PADDING, visit);
    else for (let place = 0; place < this.entities.length; place++) visit(place);
  }
}

/** Writes the box around a shape that moves from `pose` to `other`. */
function writeBox(boxes: Float64Array, at: number, shape: Shape, pose: Pose, other: Pose): void {
  let halfX: number;
  let halfY: number;
  let halfZ: number;
  if ('radius' in shape) {
    halfX = halfY = halfZ = Math.abs(shape.radius);
  } else if (pose.rotation || other.rotation) {
    const halfDiagonal = (Math.sqrt(dot(shape.size, shape.size)) / 2) * STRETCH_FACTOR;
    halfX = halfY = halfZ = isRigid(pose) && isRigid(other) ? halfDiagonal : Infinity;
  } else {
    halfX = Math.abs(shape.size.x) / 2;
    halfY = Math.abs(shape.size.y) / 2;
    halfZ = Math.abs(shape.size.z) / 2;
  }

  const { x, y, z } = pose.position;
  const dx = other.position.x - x;
  const dy = other.position.y - y;
  const dz = other.position.z - z;
  const size = sizeOf(pose.position) + sizeOf(other.position) + halfX + halfY + halfZ;
  if (!(size < MAX_COORDINATE)) {
    boxes.fill(-WORLD_EXTENT, at, at + 3).fill(WORLD_EXTENT, at + 3, at + 6);
    return;
  }
  const padding = size * RELATIVE_PADDING + MIN_PADDING;
  boxes[at] = x + Math.min(dx, 0) - halfX - padding;
  boxes[at + 1] = y + Math.min(dy, 0) - halfY - padding;
  boxes[at + 2] = z + Math.min(dz, 0) - halfZ - padding;
  boxes[at + 3] = x + Math.max(dx, 0) + halfX + padding;
  boxes[at + 4] = y + Math.max(dy, 0) + halfY + padding;
  boxes[at + 5] = z + Math.max(dz, 0) + halfZ + padding;
}

function isRigid({ rotation }: Pose): boolean {
  if (!rotation) return true;
  return Math.abs(dot(rotation, rotation) + rotation.w * rotation.w - 1) < ROTATION_TOLERANCE;
}

function sizeOf({ x, y, z }: Vec3): number {
  return Math.abs(x) + Math.abs(y) + Math.abs(z);
}
