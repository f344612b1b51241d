import type { TimelineNode } from '../core';
import type { LocalTimeline } from './local-timeline';
import { isWithin } from './placed-timeline';
import type { Point } from './things';
import type { ZoneReading, ZoneTimeline } from './zone';

/**
 * The speed of time at every point. The zones are read once, as a tick begins, so everything in that
 * tick sees the same field, whatever the order of the slots.
 */
export class ZoneField {
  /** The timeline that the zones are children of. */
  readonly time: TimelineNode;
  readonly zones = new Set<ZoneTimeline>();
  /** The things' timelines, by the things' first names. */
  readonly #timelines = new WeakMap<object, LocalTimeline>();
  /** The things' timelines again, to tell whether the zones count in a timeline already. */
  readonly #zoned = new WeakSet<TimelineNode>();

  /** For each further name of a thing, such as a character's controller, the first one. */
  readonly #aliases = new WeakMap<object, object>();
  /** The timelines that things' bodies are bound to, by the things' first names. */
  readonly #bindings = new WeakMap<object, TimelineNode>();
  #readings: readonly ZoneReading[] = [];
  #readInTick: number;

  constructor(time: TimelineNode) {
    this.time = time;
    this.#readInTick = time.root.counter.index;
  }

  /** Whether time runs at its normal speed everywhere in the current or latest tick. */
  get isUniform(): boolean {
    this.beginTick();
    return this.#readings.length === 0;
  }

  /** Advances and reads the zones, unless that has been done for the current or latest tick. */
  readonly beginTick = (): void => {
    const { index } = this.time.root.counter;
    if (index === this.#readInTick) return;
    this.#readInTick = index;
    // An effect may add a zone, which then waits for the next tick like any new timeline.
    for (const zone of Array.from(this.zones)) zone.advance();
    this.#readings = this.#read();
  };

  remove(zone: ZoneTimeline): void {
    this.zones.delete(zone);
    // No zone is left to begin the next tick, so the last readings would keep their things alive.
    if (this.zones.size === 0) this.time.schedule(this.beginTick);
  }

  /** The timeline of a thing, if somebody has asked for it. */
  timelineOf(thing: object): LocalTimeline | undefined {
    const timeline = this.#timelines.get(this.#resolve(thing));
    return timeline?.lifetime.closeReason ? undefined : timeline;
  }

  addTimeline(timeline: LocalTimeline): void {
    this.#timelines.set(this.#resolve(timeline.thing), timeline);
    this.#zoned.add(timeline);
  }

  /** Makes `alias` another name of `thing`, so that the two have one time. */
  addAlias(alias: object, thing: object): void {
    const timeline = this.timelineOf(alias);
    this.#aliases.set(alias, thing);
    if (timeline && !this.timelineOf(thing)) this.addTimeline(timeline);
  }

  /** Notes the timeline that a thing's body is bound to, so that the thing's own time can follow it. */
  setBinding(thing: object, timeline: TimelineNode | undefined): void {
    if (timeline) this.#bindings.set(this.#resolve(thing), timeline);
    else this.#bindings.delete(this.#resolve(thing));
  }

  /**
   * The timeline whose speed the zones multiply for a thing: the one that its body is bound to, if
   * that is an ordinary timeline below `base`, and otherwise `base`.
   */
  leaderOf(thing: object, base: TimelineNode): TimelineNode {
    const bound = this.#bindings.get(this.#resolve(thing));
    return bound && isWithin(bound, base) && !this.#countsIn(bound) ? bound : base;
  }

  /**
   * The product of the zones' speeds at a point, in the current or latest tick.
   *
   * @param thing - The identity of what is there, since a zone may leave it alone.
   * @param base - The timeline that the result multiplies. Zones that count in it are left out.
   */
  tickScaleAt(point: Point, thing?: object, base?: TimelineNode): number {
    this.beginTick();
    return this.#multiply(this.#readings, point, thing, base);
  }

  /** As `tickScaleAt` in a tick. Between ticks, the zones count as they are now. */
  scaleAt(point: Point, thing?: object, base?: TimelineNode): number {
    return this.time.group.ticking
      ? this.tickScaleAt(point, thing, base)
      : this.#multiply(this.#read(), point, thing, base);
  }

  #read(): ZoneReading[] {
    const readings: ZoneReading[] = [];
    for (const zone of this.zones) {
      const reading = zone.lifetime.closeReason ? undefined : zone.read();
      if (reading && reading.speed !== 1) readings.push(reading);
    }
    return readings;
  }

  #multiply(
    readings: readonly ZoneReading[],
    point: Point,
    thing: object | undefined,
    base: TimelineNode | undefined,
  ): number {
    let scale = 1;
    for (let i = 0; i < readings.length; i++) {
      const { zone, region, speed } = readings[i]!;
      const weight = region.weightAt(point);
      if (weight === 0 || isWithin(base, zone) || (thing && this.#isExcepted(thing, zone)))
        continue;
      scale *= 1 - weight + weight * speed;
    }
    return scale !== 1 && this.#countsIn(base) ? 1 : scale;
  }

  #isExcepted(thing: object, { exceptions }: ZoneTimeline): boolean {
    return exceptions.some((each) => this.#resolve(each) === this.#resolve(thing));
  }

  #resolve(thing: object): object {
    return this.#aliases.get(thing) ?? thing;
  }

  /** Whether a timeline is a thing's, or lies below one. */
  #countsIn(timeline: TimelineNode | undefined): boolean {
    while (timeline && !this.#zoned.has(timeline)) timeline = timeline.parent;
    return !!timeline;
  }
}
