import { noop } from 'rxjs';
import { fail, requireFinite, requireNonNegative } from '../../internal/validate';
import type { Timeline, TimelineNode } from '../core';
import { PlacedTimeline } from './placed-timeline';
import { Region, type Rotation } from './region';
import {
  identityOf,
  type Point,
  positionOf,
  requirePlace,
  requirePoint,
  type Thing,
} from './things';

/** A zone has either a `radius` or a `size`. The objects given here are read again in each tick. */
export interface ZoneOptions {
  /** A point, or a thing. A zone follows a thing, and is disposed with it. */
  center: Point | Thing;
  /** Makes the zone a sphere. */
  radius?: number | undefined;
  /** Makes the zone a box of this width, height and depth. */
  size?: Point | undefined;
  /** Turns a box around its center: a quaternion. */
  rotation?: (Point & { readonly w: number }) | undefined;
  /** The distance outside the shape over which time returns to normal; 0 by default. */
  edge?: number;
  /** The speed of time inside, from 0 up; 1 by default. */
  scale?: number;
  /** Things that the zone leaves alone, such as the player who carries it. */
  except?: readonly Thing[];
  /** The name of the zone's timeline, as the overlay shows it; 'zone' by default. */
  name?: string;
}

/**
 * A place with a speed of its own. A zone is a timeline, so it can be scaled, paused, bent and
 * disposed. Its place and shape can be set too. Each change applies from the next tick.
 */
export interface Zone extends Timeline {
  center: Point | Thing;
  /** Undefined for a box. */
  radius: number | undefined;
  /** Undefined for a sphere. */
  size: Point | undefined;
  rotation: (Point & { readonly w: number }) | undefined;
  edge: number;
}

const GEOMETRY_KEYS = ['center', 'radius', 'size', 'rotation', 'edge'] as const;
type Geometry = Pick<Zone, (typeof GEOMETRY_KEYS)[number]>;

/** A zone as it is at one moment. */
export interface ZoneReading {
  readonly zone: ZoneTimeline;
  readonly region: Region;
  readonly speed: number;
}

/** The timeline behind a `Zone`. */
export class ZoneTimeline extends PlacedTimeline {
  /** The identities of the things that the zone leaves alone. */
  readonly exceptions: readonly object[];
  readonly #beginTick: () => void;
  #geometry: Geometry;
  #stopFollowing: () => void = noop;

  /** @param beginTick - Advances every zone, unless that has been done for this tick. */
  constructor(
    name: string,
    parent: TimelineNode,
    { scale, except, ...geometry }: Geometry & Required<Pick<ZoneOptions, 'scale' | 'except'>>,
    beginTick: () => void,
  ) {
    super(name, parent);
    this.ownScale = scale;
    this.exceptions = except.map(identityOf);
    this.#geometry = geometry;
    this.#beginTick = beginTick;
  }

  /** Adds the members of a `Zone` to this timeline's handle, and starts to follow the center. */
  open(handle: Timeline): Zone {
    for (const key of GEOMETRY_KEYS) {
      Object.defineProperty(handle, key, {
        get: () => this.#geometry[key],
        set: (value: unknown) => {
          this.#reshape({ ...this.#geometry, [key]: value });
        },
      });
    }
    this.#followCenter();
    this.onRelease(() => this.#stopFollowing());
    return handle as Zone;
  }

  /** A thing's timeline may come before a zone's in the tree, so whichever is first begins the tick. */
  override advanceTick(): void {
    this.#beginTick();
  }

  advance(): void {
    super.advanceTick();
  }

  /** Copies the zone's present state. A place that has become invalid ends the zone with an error. */
  read(): ZoneReading | undefined {
    const geometry = this.#geometry;
    try {
      requireGeometry(this.name, geometry);
      return {
        zone: this,
        region: new Region(positionOf(identityOf(geometry.center)), geometry),
        speed: this.paused ? 0 : this.ownScale * (this.effectStack?.factor ?? 1),
      };
    } catch (error) {
      this.fail(error);
      return undefined;
    }
  }

  #reshape(geometry: Geometry): void {
    requireGeometry(this.name, geometry);
    const hasNewCenter = geometry.center !== this.#geometry.center;
    this.#geometry = geometry;
    if (hasNewCenter && !this.lifetime.closeReason) this.#followCenter();
  }

  #followCenter(): void {
    this.#stopFollowing();
    this.#stopFollowing = this.endWith(identityOf(this.#geometry.center));
  }
}

export function requireGeometry(call: string, geometry: Geometry): void {
  const { center, radius, size, rotation, edge } = geometry;
  requirePlace(call, 'center', center);
  requireNonNegative(call, 'edge', edge);
  if ((radius === undefined) === (size === undefined)) {
    const got = size === undefined ? 'neither' : 'both';
    throw new TypeError(`${call}: a zone needs either a radius or a size, got ${got}`);
  }
  if (size === undefined) requireNonNegative(call, 'radius', radius!);
  else {
    requirePoint(call, 'size', size);
    requireNonNegative(call, 'size.x', size.x);
    requireNonNegative(call, 'size.y', size.y);
    requireNonNegative(call, 'size.z', size.z);
  }
  if (rotation !== undefined) requireRotation(call, rotation);
}

function requireRotation(call: string, rotation: Rotation): void {
  requirePoint(call, 'rotation', rotation);
  const { x, y, z, w } = rotation;
  requireFinite(call, 'rotation.w', w);
  if (x * x + y * y + z * z + w * w === 0) fail(call, "rotation's length", 'more than 0', 0);
}
