import { EffectStack } from '../../time/effects';
import type { TimelineNode } from '../core';
import { PlacedTimeline } from './placed-timeline';

/** A timeline's effects, with the zones as one more factor. So the zones count in `rate` too. */
class ZonedEffects extends EffectStack {
  zoneScale = 1;

  override get factor(): number {
    return this.running.size ? super.factor * this.zoneScale : this.zoneScale;
  }
}

/** The timeline of one thing. As each tick begins, it takes the speed of the thing's place. */
export class LocalTimeline extends PlacedTimeline {
  readonly #effects = new ZonedEffects();
  readonly #readScale: () => number;

  /**
   * @param zoneScale - The scale to show in `rate` until the first tick.
   * @param readScale - Gives the zones' scale for the thing in the tick that begins.
   */
  constructor(name: string, parent: TimelineNode, zoneScale: number, readScale: () => number) {
    super(name, parent);
    this.effectStack = this.#effects;
    this.#effects.zoneScale = zoneScale;
    this.#readScale = readScale;
  }

  /** The zones' scale for the thing, in the current or latest tick. */
  get zoneScale(): number {
    return this.#effects.zoneScale;
  }

  override advanceTick(): void {
    const before = this.#effects.zoneScale;
    try {
      this.#effects.zoneScale = this.#readScale();
    } catch (error) {
      this.fail(error);
    }
    super.advanceTick();
    if (this.#effects.zoneScale !== before) this.announceRates();
  }
}
