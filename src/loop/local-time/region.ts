// The geometry of a zone. It uses only arithmetic and square roots, which every engine rounds alike.
import type { Point } from './things';

export interface Rotation extends Point {
  readonly w: number;
}

/** A sphere has a `radius`, and a box a `size`. */
export interface Shape {
  readonly radius: number | undefined;
  readonly size: Point | undefined;
  readonly rotation: Rotation | undefined;
  readonly edge: number;
}

/**
 * The innermost part of the edge that counts as inside. A thing that drifts into a zone of scale 0
 * would otherwise get ever slower, and never stop.
 */
const INSIDE_SHARE_OF_EDGE = 1e-3;

/** A copy of a zone's place and shape at one moment. A sphere is a box of no size, with a radius. */
export class Region {
  readonly #center: Point;
  readonly #halfSize: Point | undefined;
  readonly #rotation: Rotation | undefined;
  readonly #radius: number;
  readonly #edge: number;
  /** The square of a distance from the center beyond which the weight is 0. */
  readonly #reachSquared: number;

  constructor({ x, y, z }: Point, { radius = 0, size, rotation, edge }: Shape) {
    const half = size && { x: size.x / 2, y: size.y / 2, z: size.z / 2 };
    this.#center = { x, y, z };
    this.#halfSize = half;
    this.#rotation = rotation && { x: rotation.x, y: rotation.y, z: rotation.z, w: rotation.w };
    this.#radius = radius;
    this.#edge = edge;
    // The sum of the half sizes is never less than the distance to a corner.
    const reach = radius + edge + (half ? half.x + half.y + half.z : 0);
    this.#reachSquared = reach * reach;
  }

  /** 1 inside the shape, 0 beyond its edge, and falling evenly across the edge. */
  weightAt(point: Point): number {
    const x = point.x - this.#center.x;
    const y = point.y - this.#center.y;
    const z = point.z - this.#center.z;
    const squared = x * x + y * y + z * z;
    if (!(squared <= this.#reachSquared)) return 0;
    const distance = this.#halfSize
      ? this.#distanceToBox(x, y, z, this.#halfSize)
      : Math.sqrt(squared) - this.#radius;
    if (distance <= this.#edge * INSIDE_SHARE_OF_EDGE) return 1;
    return distance < this.#edge ? 1 - distance / this.#edge : 0;
  }

  #distanceToBox(x: number, y: number, z: number, half: Point): number {
    const q = this.#rotation;
    if (q) {
      // Turns the offset back into the box's own axes. The quaternion may have any length.
      const k = 2 / (q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
      const tx = k * (y * q.z - z * q.y);
      const ty = k * (z * q.x - x * q.z);
      const tz = k * (x * q.y - y * q.x);
      x += q.w * tx + ty * q.z - tz * q.y;
      y += q.w * ty + tz * q.x - tx * q.z;
      z += q.w * tz + tx * q.y - ty * q.x;
    }
    const dx = Math.max(0, Math.abs(x) - half.x);
    const dy = Math.max(0, Math.abs(y) - half.y);
    const dz = Math.max(0, Math.abs(z) - half.z);
    return Math.sqrt(dx * dx + dy * dy + dz * dz);
  }
}
