import type { Pose, Vec3 } from '../../math/geometry';

/** A hitbox, centred on its entity: a sphere, or a box of that full size. The pose's scale is ignored. */
export type Shape = { readonly radius: number } | { readonly size: Vec3 };

/** A body as drivers see it, in ordinary numbers. It must not change once it has been given out. */
export interface Entity<Data = unknown> {
  /** The same in every tick of its life. One that comes back under a new id is not blended. */
  readonly id: string | number;
  /** The seat that controls it. */
  readonly owner?: number | undefined;
  readonly pose: Pose;
  /**
   * A count for the rules to raise at each respawn or teleport; 0 by default. Poses with different
   * counts are never blended, so the entity jumps, both where it is drawn and where rays meet it.
   */
  readonly teleports?: number | undefined;
  /** Rays pass through an entity without one. */
  readonly shape?: Shape | undefined;
  /** Bits to match against a ray's `mask`; 1 by default. */
  readonly layer?: number | undefined;
  /** Whatever else drawing needs from the same moment, such as its kind or health. It is not blended. */
  readonly data?: Data;
}

/** What a step gives to `raycast`. */
export interface Ray {
  readonly origin: Vec3;
  /** Of any length but 0. */
  readonly direction: Vec3;
  /** How far it reaches; without end by default. */
  readonly distance?: number;
  /** It hits the entities whose `layer` shares a bit with this; all by default. */
  readonly mask?: number;
  /** Who shoots: the ray meets the world as that seat saw it, and passes through what it owns. */
  readonly seat?: number;
}

/** Where a {@link Ray} met an entity. */
export interface Hit {
  /** As the ray met it, which may be where it was some ticks ago. */
  readonly entity: Entity;
  /** 0 for a ray that starts inside. */
  readonly distance: number;
  readonly point: Vec3;
}
