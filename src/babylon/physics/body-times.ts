// Says whose time each body runs on. Three things decide, and each counts once:
//
//     its timeline    the one that it is bound to, or else the one that steps
//     its own time    `zones.timeOf(body)`, if that has been asked for and follows its timeline
//     its place       the zones' scale where it is, unless its own time or its timeline has that
import { Subscription } from 'rxjs';
import type { TimelineNode } from '../../loop/core';
import { deltaOf, isWithin, type ZoneField } from '../../loop/local-time';
import { DYNAMIC, type HavokBody, instancesOf, nodePositionOf, type World } from '../havok';
import { Dilation, MIN_TIME_SCALE } from './dilation';
import { viewOfInstance } from './instance-view';
import { ImpactDetector } from './rebound';

/** A body, or in zones one thin instance, that is converted to the world's time for each step. */
export interface Dilated {
  /** The body, or a view of the one instance. */
  readonly body: HavokBody;
  readonly dilation: Dilation;
  readonly impacts: ImpactDetector;
  /** The timeline that the body shares with others, and with which their scales change together. */
  timeline: TimelineNode;
  /** The scale in the current or latest step. */
  scale: number;
}

interface Binding {
  readonly timeline: TimelineNode;
  readonly subscription: Subscription;
}

export class BodyTimes {
  /** The bodies that keep the world's time, whatever their timeline and place: those that rewind. */
  readonly exempt = new Set<HavokBody>();

  readonly #time: TimelineNode;
  readonly #world: World;
  readonly #zones: ZoneField | undefined;
  readonly #bindings = new Map<HavokBody, Binding>();
  /** By body, and then by the index of the thin instance. Other bodies cost the step nothing. */
  readonly #dilated = new Map<HavokBody, Map<number, Dilated>>();
  /** The tick whose step has fixed the scales. Until then, a body's scale follows its place. */
  #fixedInTick: number | undefined;
  /** The bodies that have been in a step. A newer one has no fixed scale yet. */
  readonly #stepped = new WeakSet<HavokBody>();

  constructor(time: TimelineNode, world: World, zones: ZoneField | undefined) {
    this.#time = time;
    this.#world = world;
    this.#zones = zones;
  }

  bind(timeline: TimelineNode, body: HavokBody): Subscription {
    this.#bindings.get(body)?.subscription.unsubscribe();
    const subscription = new Subscription(() => {
      this.#bindings.delete(body);
      this.#zones?.setBinding(body.transformNode, undefined);
      if (!this.#zones) this.#dilated.delete(body);
    });
    this.#bindings.set(body, { timeline, subscription });
    this.#zones?.setBinding(body.transformNode, timeline);
    subscription.add(timeline.disposal.at('release').subscribe(() => subscription.unsubscribe()));
    return subscription;
  }

  forget(body: HavokBody): void {
    this.#bindings.get(body)?.subscription.unsubscribe();
    this.#dilated.delete(body);
    this.exempt.delete(body);
  }

  unbindAll(): void {
    for (const { subscription } of this.#bindings.values()) subscription.unsubscribe();
    this.#dilated.clear();
  }

  /** How fast a body's time runs against the world's, in the current or latest tick. */
  scaleOf(body: HavokBody, index = 0): number {
    if (this.exempt.has(body)) return 1;
    // The step moves bodies, but a body keeps the scale of the place where the step found it.
    if (this.#zones && this.#fixedInTick === this.#time.root.counter.index) {
      const dilated = this.dilatedOf(body, index);
      if (dilated) return dilated.scale;
      if (this.#stepped.has(body)) return 1;
    }
    return this.#scaleAt(body, index);
  }

  /** The timeline that a body follows. */
  timelineOf(body: HavokBody): TimelineNode {
    const timeline = this.#bindings.get(body)?.timeline ?? this.#time;
    const own = body.numInstances ? undefined : this.#zones?.timelineOf(body.transformNode);
    if (!own || !(isWithin(own, timeline) || own.leader === timeline)) return timeline;
    // A new timeline starts with the next tick, but a new body moves in this one.
    return own.counter.index < 0 && !own.paused ? own.leader : own;
  }

  dilatedOf(body: HavokBody, index: number): Dilated | undefined {
    return this.#dilated.get(body)?.get(this.#zones ? index : 0);
  }

  /** Each body, or thin instance in zones, with what converts it if anything does. */
  *parts(): Generator<[part: HavokBody, dilated: Dilated | undefined]> {
    for (const body of this.#world.bodies) {
      const parts = this.#dilated.get(body);
      if (!parts || !this.#zones || !body.numInstances) yield [body, parts?.get(0)];
      else {
        for (const index of instancesOf(body).keys()) {
          const dilated = parts.get(index);
          yield [dilated?.body ?? viewOfInstance(body, index), dilated];
        }
      }
    }
  }

  /** Fixes the scales for the coming step, and returns what has to be converted for it. */
  beginStep(): Dilated[] {
    const zones = this.#zones;
    this.#fixedInTick = this.#time.root.counter.index;
    if (!zones) for (const body of this.#bindings.keys()) this.#update(body, 0, body);
    else {
      for (const body of this.#world.bodies) {
        this.#stepped.add(body);
        if (body.disableSync) this.#dilated.delete(body);
        else if (body.numInstances) this.#updateInstances(body);
        else this.#update(body, 0, body);
      }
    }
    const dilated: Dilated[] = [];
    for (const parts of this.#dilated.values())
      for (const part of parts.values()) dilated.push(part);
    return dilated;
  }

  #updateInstances(body: HavokBody): void {
    const parts = this.#dilated.get(body);
    for (const [index, part] of parts ?? []) {
      // A body that has got its first thin instances is no longer converted as a whole.
      if (part.body === body || part.body.isDisposed) parts!.delete(index);
    }
    for (let index = 0; index < body.numInstances; index++) this.#update(body, index, undefined);
  }

  /** @param whole - The body itself, unless one of its thin instances is meant. */
  #update(body: HavokBody, index: number, whole: HavokBody | undefined): void {
    const scale = this.exempt.has(body) ? 1 : this.#scaleAt(body, index);
    let parts = this.#dilated.get(body);
    const dilated = parts?.get(index);
    // A body that is back at normal speed may still have an impact to finish at its old scale.
    if (scale === 1 && (dilated?.impacts.scale ?? 1) === 1 && !this.#bindings.has(body)) {
      if (parts?.delete(index) && parts.size === 0) this.#dilated.delete(body);
    } else if (dilated) {
      dilated.timeline = this.#sharedTimelineOf(body);
      dilated.scale = scale;
    } else {
      const part = whole ?? viewOfInstance(body, index);
      const impacts = new ImpactDetector(part);
      // Nothing has watched the body so far, so it may have a rebound pending.
      if (scale === 0 && !this.#bindings.has(body) && part.getMotionType() === DYNAMIC) {
        impacts.assumeImpact();
      }
      if (!parts) this.#dilated.set(body, (parts = new Map()));
      const timeline = this.#sharedTimelineOf(body);
      parts.set(index, { body: part, dilation: new Dilation(part), impacts, timeline, scale });
    }
  }

  #sharedTimelineOf(body: HavokBody): TimelineNode {
    const timeline = this.timelineOf(body);
    const own = this.#zones?.timelineOf(body.transformNode);
    return own === timeline ? own.leader : timeline;
  }

  #scaleAt(body: HavokBody, index: number): number {
    const timeline = this.timelineOf(body);
    const zones = this.#zones;
    let scale = timeline === this.#time ? 1 : deltaOf(timeline) / deltaOf(this.#time);
    if (zones && !zones.isUniform && !body.disableSync) {
      scale *= zones.tickScaleAt(nodePositionOf(body, index), body.transformNode, timeline);
    }
    return Number.isFinite(scale) && scale >= MIN_TIME_SCALE ? scale : 0;
  }
}
