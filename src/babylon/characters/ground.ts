import { addScaled, invert, multiply, type Quat, type Vec3 } from '../../math/geometry';
import {
  type BodyId,
  type HavokBody,
  idOf,
  instancesOf,
  readBodyTransform,
  type Transform,
  type World,
} from '../havok';
import type { Hit } from './probe';
import { isSame, rotate, subtract } from './vectors';

/** How a point that is fixed to the ground has moved. */
export interface Ride {
  readonly move: Vec3;
  readonly turn: Quat;
}

/**
 * The body that a character stands on. A ride is the difference of two of Havok's poses, and not a
 * velocity times a duration. So it is exact however the body is moved, and on whichever timeline.
 */
export class Ground {
  readonly floor: Hit;

  readonly #world: World;
  readonly #id: BodyId | undefined;
  #pose: Transform;

  constructor(world: World, floor: Hit) {
    this.floor = floor;
    this.#world = world;
    this.#id = idOf(floor.body, floor.index);
    this.#pose = this.#readPose();
  }

  get body(): HavokBody {
    return this.floor.body;
  }

  /** Whether the body has been disposed, or its thin instance removed. */
  get isGone(): boolean {
    return idOf(this.floor.body, this.floor.index) !== this.#id;
  }

  /** Leaves the body's move so far out of the next ride. */
  skipMove(): void {
    if (!this.isGone) this.#pose = this.#readPose();
  }

  /** How the ground has moved `point` since the previous call, or nothing if it has stood still. */
  ride(point: Vec3): Ride | undefined {
    if (this.isGone) return undefined;
    const from = this.#pose;
    const to = (this.#pose = this.#readPose());
    if (isSame(from.position, to.position) && isSame(from.rotation, to.rotation)) return undefined;
    const turn = multiply(to.rotation, invert(from.rotation));
    const carried = addScaled(to.position, rotate(subtract(point, from.position), turn), 1);
    return { move: subtract(carried, point), turn };
  }

  #readPose(): Transform {
    const instance = instancesOf(this.floor.body)[this.floor.index]!;
    const { position, rotation } = readBodyTransform(this.#world, instance);
    const { x, y, z, w } = rotation;
    // A 32-bit quaternion is not quite of length 1, which would move a rider a little in each tick.
    const length = Math.sqrt(x * x + y * y + z * z + w * w);
    return {
      position,
      rotation: { x: x / length, y: y / length, z: z / length, w: w / length },
    };
  }
}
