import type { Lag } from '../input';
import { blendEntities } from './blend-entities';
import type { Entity } from './entity';
import { type EntitySource, HitboxFrame, withShape } from './hitbox-frame';
import { mixMoments } from './mix-moments';

/**
 * The entities of the latest ticks, for lag compensation. The history is immutable, so a snapshot
 * keeps it without copying.
 */
export class Hitboxes {
  private constructor(
    /** The newest tick. */
    readonly tick: number,
    /** One frame per tick, oldest first. `keepOnly` leaves gaps. */
    private readonly frames: readonly (HitboxFrame | undefined)[],
  ) {}

  static start(tick: number, entities: readonly Entity[]): Hitboxes {
    return new Hitboxes(tick, [new HitboxFrame(entities)]);
  }

  /** All the entities of the newest tick, with a shape or without. */
  get newest(): readonly Entity[] {
    return this.at(this.tick).entities;
  }

  /** How many ticks the history holds. */
  get size(): number {
    return this.frames.filter(Boolean).length;
  }

  /** Returns a history with the next tick's entities, and at most `pastTicks` ticks before it. */
  add(entities: EntitySource, pastTicks: number): Hitboxes {
    if (!pastTicks) this.at(this.tick).release();
    const frames = pastTicks ? this.frames.slice(-pastTicks) : [];
    frames.push(new HitboxFrame(entities));
    return new Hitboxes(this.tick + 1, frames);
  }

  /**
   * Returns a history with only the newest tick and the listed ticks. No ray may ask for a dropped
   * tick afterwards.
   */
  keepOnly(ticks: ReadonlySet<number>): Hitboxes {
    const oldest = this.tick + 1 - this.frames.length;
    const isKept = (tick: number): boolean => tick === this.tick || ticks.has(tick);
    const frames = this.frames.map((frame, index) => (isKept(oldest + index) ? frame : undefined));
    return new Hitboxes(this.tick, frames);
  }

  /**
   * Returns the entities with a shape, as a player with that lag saw them. A tick outside the
   * history is clamped to it.
   *
   * @param seat - The player's seat, whose own entities were among the predicted ones.
   */
  seenWith(lag: Lag | undefined, seat = -1): readonly Entity[] {
    if (!lag) return this.at(this.tick).shaped;
    const { alpha } = lag;
    const from = this.at(lag.from);
    const to = this.at(lag.to);
    // A rider's parent may have no shape, so these blends take all the entities.
    if (lag.predicted !== undefined || from.hasRiders || to.hasRiders) {
      const past = blendEntities(from.entities, to.entities, alpha);
      return withShape(this.withPredicted(past, lag, seat));
    }
    // A blend holds the entities of `from` until alpha is 1, and then those of `to`.
    return alpha < 1
      ? blendEntities(from.shaped, withoutGaps(to.counterpartsOf(from)), alpha)
      : blendEntities(withoutGaps(from.counterpartsOf(to)), to.shaped, alpha);
  }

  /** Moves the entities that a seat predicts from `past` to the lag's predicted moment. */
  withPredicted(past: readonly Entity[], { predicted }: Lag, seat: number): readonly Entity[] {
    if (predicted === undefined) return past;
    const tick = Math.floor(predicted);
    const [from, to] = [this.at(tick), this.at(tick + 1)];
    return mixMoments(seat, past, blendEntities(from.entities, to.entities, predicted - tick));
  }

  /** The frame of a tick. A tick outside the history is clamped to it. */
  at(tick: number): HitboxFrame {
    const last = this.frames.length - 1;
    return this.frames[Math.min(Math.max(last - (this.tick - tick), 0), last)]!;
  }
}

/** Returns the list itself if it has no gaps, since a list is not blended with itself. */
function withoutGaps(entities: readonly (Entity | undefined)[]): readonly Entity[] {
  return entities.includes(undefined)
    ? entities.filter((entity) => entity !== undefined)
    : (entities as readonly Entity[]);
}
