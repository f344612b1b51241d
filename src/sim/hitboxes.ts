import { blendEntities } from './blend-entities';
import type { Entity } from './entity';
import type { Lag } from './tick-input';

/** The entities of the latest ticks. It never changes, so a snapshot keeps it without copying. */
export class Hitboxes {
  private constructor(
    /** The newest tick. */
    readonly tick: number,
    /** Oldest first. */
    readonly frames: readonly (readonly Entity[])[],
  ) {}

  static start(tick: number, entities: readonly Entity[]): Hitboxes {
    return new Hitboxes(tick, [entities]);
  }

  /** With the next tick's entities, and those of at most `depth` ticks before. */
  add(entities: readonly Entity[], depth: number): Hitboxes {
    const frames = this.frames.slice(-depth);
    frames.push(entities);
    return new Hitboxes(this.tick + 1, frames);
  }

  /** What a player with that lag saw. A tick that is not kept counts as the nearest that is. */
  seen(lag: Lag | undefined): readonly Entity[] {
    if (!lag) return this.#at(this.tick);
    return blendEntities(this.#at(lag.from), this.#at(lag.to), lag.alpha);
  }

  #at(tick: number): readonly Entity[] {
    const last = this.frames.length - 1;
    return this.frames[Math.min(Math.max(last - (this.tick - tick), 0), last)]!;
  }
}
