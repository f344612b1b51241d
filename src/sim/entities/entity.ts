import type { Pose, Vec3 } from '../../math/geometry';

/**
 * A hitbox, centred on its entity: a sphere, or a box of that full size. The pose's scale is
 * ignored.
 */
export type Shape = { readonly radius: number } | { readonly size: Vec3 };

/**
 * A body as drivers see it, in ordinary numbers. An entity must not change once `entities` has
 * returned it.
 */
export interface Entity<Data = unknown> {
  /**
   * Identifies the entity in every tick of its life. Poses under different ids are never blended.
   */
  readonly id: string | number;
  /** The seat that controls the entity. */
  readonly owner?: number | undefined;
  /**
   * Whether every client draws the entity from its prediction, as it does its own entities. Set it
   * on what a player touches, such as a ball or a coin. Only `predict` reads it.
   */
  readonly predicted?: boolean | undefined;
  /**
   * The id of the entity that this one rides on, such as a lift. The rider is drawn on its parent,
   * wherever that is drawn. The rules still move the rider, and its pose stays in world space.
   */
  readonly parent?: string | number | undefined;
  readonly pose: Pose;
  /**
   * A count for the rules to raise at each respawn or teleport; 0 by default. Poses with different
   * counts are never blended, so the entity jumps, both in drawing and in raycasts.
   */
  readonly teleports?: number | undefined;
  /** The hitbox. Rays pass through an entity without a shape. */
  readonly shape?: Shape | undefined;
  /** Bits to match against a ray's `mask`; 1 by default. */
  readonly layer?: number | undefined;
  /**
   * Other values that drawing needs from the same tick, such as a kind or health. `data` is not
   * blended.
   */
  readonly data?: Data;
}

/** The argument of `context.raycast`. */
export interface Ray {
  readonly origin: Vec3;
  /** The direction, of any length but 0. */
  readonly direction: Vec3;
  /** How far the ray reaches; unlimited by default. */
  readonly distance?: number;
  /**
   * The ray hits only entities whose `layer` shares a bit with this mask; all entities by default.
   */
  readonly mask?: number;
  /**
   * The shooter's seat. The ray meets the world as that seat saw it, and passes through that seat's
   * own entities.
   */
  readonly seat?: number;
}

/** Where a {@link Ray} met an entity. */
export interface Hit {
  /** The entity as the ray met it. With lag compensation, its pose may be some ticks old. */
  readonly entity: Entity;
  /** The distance from the ray's origin; 0 for a ray that starts inside the hitbox. */
  readonly distance: number;
  readonly point: Vec3;
}
