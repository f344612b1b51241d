import type { Lag } from '../input';
import { blendEntities } from './blend-entities';
import type { Entity } from './entity';
import { mixMoments } from './mix-moments';
import { isRider } from './riders';

/** The entities that a ray can meet. */
export function withShape(entities: readonly Entity[]): readonly Entity[] {
  return entities.filter(({ shape }) => shape);
}

/** A tick's entities, or a function that makes them. */
type EntitySource = readonly Entity[] | (() => readonly Entity[]);

/** One tick's entities. They are made, filtered and indexed only when a ray needs them. */
class HitboxFrame {
  #entities: readonly Entity[] | undefined;
  #shaped: readonly Entity[] | undefined;
  #byId: Map<Entity['id'], Entity> | undefined;
  #hasRiders: boolean | undefined;

  constructor(private readonly source: EntitySource) {}

  get entities(): readonly Entity[] {
    return (this.#entities ??= typeof this.source === 'function' ? this.source() : this.source);
  }

  /** Forgets all that can be made again, since a snapshot may keep this frame for long. */
  release(): void {
    this.#entities = this.#shaped = this.#byId = undefined;
  }

  get shaped(): readonly Entity[] {
    return (this.#shaped ??= withShape(this.entities));
  }

  get hasRiders(): boolean {
    return (this.#hasRiders ??= this.entities.some(isRider));
  }

  /**
   * Finds this tick's version of each entity that has a shape in another tick. That version may
   * have no shape.
   */
  counterpartsOf({ shaped }: HitboxFrame): readonly Entity[] {
    const own = this.shaped;
    // In most ticks no hitbox is added or removed.
    if (shaped.every(({ id }, index) => own[index]?.id === id)) return own;
    const byId = (this.#byId ??= new Map(this.entities.map((entity) => [entity.id, entity])));
    return shaped.flatMap(({ id }) => byId.get(id) ?? []);
  }
}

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
    return this.#at(this.tick).entities;
  }

  /** How many ticks the history holds. */
  get size(): number {
    return this.frames.filter(Boolean).length;
  }

  /** Returns a history with the next tick's entities, and at most `pastTicks` ticks before it. */
  add(entities: EntitySource, pastTicks: number): Hitboxes {
    if (!pastTicks) this.#at(this.tick).release();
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
    if (!lag) return this.#at(this.tick).shaped;
    const { alpha } = lag;
    const from = this.#at(lag.from);
    const to = this.#at(lag.to);
    // A rider's parent may have no shape, so these blends take all the entities.
    if (lag.predicted !== undefined || from.hasRiders || to.hasRiders) {
      const past = blendEntities(from.entities, to.entities, alpha);
      return withShape(this.withPredicted(past, lag, seat));
    }
    // A blend holds the entities of `from` until alpha is 1, and then those of `to`.
    return alpha < 1
      ? blendEntities(from.shaped, to.counterpartsOf(from), alpha)
      : blendEntities(from.counterpartsOf(to), to.shaped, alpha);
  }

  /** Moves the entities that a seat predicts from `past` to the lag's predicted moment. */
  withPredicted(past: readonly Entity[], { predicted }: Lag, seat: number): readonly Entity[] {
    if (predicted === undefined) return past;
    const tick = Math.floor(predicted);
    const [from, to] = [this.#at(tick), this.#at(tick + 1)];
    return mixMoments(seat, past, blendEntities(from.entities, to.entities, predicted - tick));
  }

  #at(tick: number): HitboxFrame {
    const last = this.frames.length - 1;
    return this.frames[Math.min(Math.max(last - (this.tick - tick), 0), last)]!;
  }
}
