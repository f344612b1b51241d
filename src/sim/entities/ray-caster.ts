import type { Lag } from '../input';
import type { Entity, Hit, Ray } from './entity';
import { type HitboxFrame, withShape } from './hitbox-frame';
import { HitboxIndex } from './hitbox-index';
import type { Hitboxes } from './hitboxes';
import { placeMixedEntities } from './mixed-entities';
import {
  BlendedTargets,
  ListedTargets,
  MIN_INDEXED_HITBOXES,
  type RayTargets,
} from './ray-targets';

/** Players see the same two snapshots for a few ticks, so an unused index is kept for that long. */
const KEEP_INDEX_TICKS = 4;

interface KeptIndex {
  readonly from: HitboxFrame;
  readonly to: HitboxFrame;
  readonly index: HitboxIndex;
  idleTicks: number;
}

/**
 * Casts a runner's rays. Every hit is the one that `raycast` finds in `Hitboxes.seenWith`, bit for
 * bit, whether or not an index was used. The indexes are kept here, and not in the history, because
 * snapshots hold on to that.
 */
export class RayCaster {
  readonly #targetsByFrame = new Map<HitboxFrame, RayTargets>();
  readonly #targetsBySeat = new Map<number, RayTargets>();
  #kept: KeptIndex[] = [];

  /** @param drawnWith - Gives the entities that were drawn with a lag, in place of the history. */
  constructor(private readonly drawnWith: (lag: Lag) => readonly Entity[] | undefined) {}

  startTick(): void {
    if (this.#targetsByFrame.size) this.#targetsByFrame.clear();
    if (this.#targetsBySeat.size) this.#targetsBySeat.clear();
    if (this.#kept.length)
      this.#kept = this.#kept.filter((kept) => kept.idleTicks++ < KEEP_INDEX_TICKS);
  }

  /** Whether the seat has cast a ray with a lag in this tick. */
  hasUsedLag(seat: number): boolean {
    return this.#targetsBySeat.has(seat);
  }

  /** Casts a ray at the newest tick's entities. */
  cast(hitboxes: Hitboxes, ray: Ray): Hit | undefined {
    return this.#targetsOf(hitboxes.at(hitboxes.tick)).cast(ray);
  }

  /** Casts a ray at the world as the seat saw it. A seat has one lag in a tick. */
  castWithLag(hitboxes: Hitboxes, ray: Ray, seat: number, lag: Lag): Hit | undefined {
    let targets = this.#targetsBySeat.get(seat);
    if (!targets) {
      const drawn = this.drawnWith(lag);
      targets = drawn ? new ListedTargets(withShape(drawn)) : this.#share(hitboxes, seat, lag);
      targets ??= new ListedTargets(hitboxes.seenWith(lag, seat));
      this.#targetsBySeat.set(seat, targets);
    }
    return targets.cast(ray);
  }

  /**
   * Returns targets that share their work with other seats, or undefined where the seat's whole
   * world is better made apart.
   */
  #share(hitboxes: Hitboxes, seat: number, lag: Lag): RayTargets | undefined {
    const { alpha } = lag;
    const from = hitboxes.at(lag.from);
    const to = hitboxes.at(lag.to);
    const present = alpha < 1 ? from : to;
    if (present.shaped.length < MIN_INDEXED_HITBOXES || !(alpha >= 0 && alpha <= 1))
      return undefined;

    const isOneTick = alpha === 0 || alpha === 1 || from === to;
    if (lag.predicted === undefined && !from.hasRiders && !to.hasRiders) {
      return isOneTick
        ? this.#targetsOf(present)
        : new BlendedTargets(this.#indexOf(from, to), alpha);
    }
    const mixed = placeMixedEntities(hitboxes, lag, seat);
    const later = isOneTick || from.entities === to.entities ? present : to;
    return mixed && new BlendedTargets(this.#indexOf(present, later), alpha, mixed);
  }

  #targetsOf(frame: HitboxFrame): RayTargets {
    let targets = this.#targetsByFrame.get(frame);
    if (!targets) this.#targetsByFrame.set(frame, (targets = new ListedTargets(frame.shaped)));
    return targets;
  }

  #indexOf(from: HitboxFrame, to: HitboxFrame): HitboxIndex {
    let kept = this.#kept.find((each) => each.from === from && each.to === to);
    if (!kept) {
      const index = new HitboxIndex(from.shaped, from === to ? [] : to.counterpartsOf(from));
      this.#kept.push((kept = { from, to, index, idleTicks: 0 }));
    }
    kept.idleTicks = 0;
    return kept.index;
  }
}
