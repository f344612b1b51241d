import { EffectStack } from '../../time/effects';
import type { TimelineNode } from '../core';
import { deltaOf, PlacedTimeline } from './placed-timeline';
import { type Point, positionOf, requirePoint } from './things';

/** What a thing's timeline needs of a `ZoneField`. */
interface ZoneScales {
  leaderOf(thing: object, base: TimelineNode): TimelineNode;
  scaleAt(point: Point, thing: object, base: TimelineNode): number;
  tickScaleAt(point: Point, thing: object, base: TimelineNode): number;
}

/** A timeline's effects, with the zones as one more factor. So the zones count in `rate` too. */
class ZonedEffects extends EffectStack {
  zoneScale = 1;

  override get factor(): number {
    return this.running.size ? super.factor * this.zoneScale : this.zoneScale;
  }
}

/** The timeline of one thing. As each tick begins, it takes the speed of the thing's place. */
export class LocalTimeline extends PlacedTimeline {
  /** The object whose place is read, and with which the timeline ends. */
  readonly thing: object;
  readonly #effects = new ZonedEffects();
  readonly #zones: ZoneScales;

  /** @param group - The child of the base timeline that holds the things' timelines. */
  constructor(name: string, group: TimelineNode, thing: object, zones: ZoneScales) {
    super(name, group);
    this.thing = thing;
    this.#zones = zones;
    this.effectStack = this.#effects;
    const { base, leader } = this;
    const share = leader === base || base.rate === 0 ? 1 : leader.rate / base.rate;
    this.#effects.zoneScale = share * zones.scaleAt(positionOf(thing), thing, leader);
  }

  /** The parent that the user gave. */
  get base(): TimelineNode {
    return this.parent!.parent!;
  }

  /** The timeline whose speed the zones multiply: `base`, or one below it that a body is bound to. */
  get leader(): TimelineNode {
    return this.#zones.leaderOf(this.thing, this.base);
  }

  override advanceTick(): void {
    const before = this.#effects.zoneScale;
    try {
      const position = positionOf(this.thing);
      requirePoint(this.name, 'position', position);
      const { base, leader } = this;
      const share = leader === base || !deltaOf(base) ? 1 : deltaOf(leader) / deltaOf(base);
      this.#effects.zoneScale = share * this.#zones.tickScaleAt(position, this.thing, leader);
    } catch (error) {
      this.fail(error);
    }
    super.advanceTick();
    if (this.#effects.zoneScale !== before) this.announceRates();
  }
}
