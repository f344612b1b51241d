// Says whose time each body runs on. Three things decide, and each counts once:
//
//     its timeline    the one that it is bound to, or else the one that steps
//     its own time    `zones.timeOf(body)`, if that has been asked for and follows its timeline
//     its place       the zones' scale where it is, unless its own time or its timeline has that
//
// A body that rules move by its pose goes as far as they say, so its place can only stop it.
import { Subscription } from 'rxjs';
import type { TimelineNode } from '../../loop/core';
import { deltaOf, isWithin, type ZoneField } from '../../loop/local-time';
import type { Vec3 } from '../../math/geometry';
import { type HavokBody, instancesOf, nodePositionOf, type World } from '../havok';
import { Dilation, MIN_TIME_SCALE } from './dilation';
import { viewOfInstance } from './instance-view';
import { ImpactDetector } from './rebound';
import { Trail } from './trail';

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
  readonly #isPosed: (body: HavokBody, index: number) => boolean;
  readonly #bindings = new Map<HavokBody, Binding>();
  /** By body, and then by the index of the thin instance. Other bodies cost the step nothing. */
  readonly #dilated = new Map<HavokBody, Map<number, Dilated>>();
  /** The tick whose step has fixed the scales. Until then, a body's scale follows its place. */
  #fixedInTick: number | undefined;
  #latestSeconds = 0;
  /** In zones, each body that has been in a step has a trail. A newer one has no fixed scale yet. */
  readonly #trails = new Map<HavokBody, Trail>();

  /** @param isPosed - Whether rules move a body by its pose, and not by a velocity. */
  constructor(
    time: TimelineNode,
    world: World,
    zones: ZoneField | undefined,
    isPosed: (body: HavokBody, index: number) => boolean,
  ) {
    this.#time = time;
    this.#world = world;
    this.#zones = zones;
    this.#isPosed = isPosed;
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
    this.#trails.delete(body);
    this.exempt.delete(body);
  }

  unbindAll(): void {
    for (const { subscription } of this.#bindings.values()) subscription.unsubscribe();
    this.#dilated.clear();
    this.#trails.clear();
  }

  /** How fast a body's time runs against the world's, in the current or latest tick. */
  scaleOf(body: HavokBody, index = 0): number {
    if (this.exempt.has(body)) return 1;
    // The step moves bodies, but a body keeps the scale of the place where the step found it.
    if (this.#zones && this.#fixedInTick === this.#time.root.counter.index) {
      const dilated = this.dilatedOf(body, index);
      if (dilated) return dilated.scale;
      if (this.#trails.has(body)) return 1;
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

  /** Fixes the scales for a step of `seconds`, and returns what has to be converted for it. */
  beginStep(seconds: number): Dilated[] {
    this.#fixedInTick = this.#time.root.counter.index;
    if (this.#zones) for (const body of this.#world.bodies) this.#updateInZones(body);
    else for (const body of this.#bindings.keys()) this.#update(body, 0, this.#scaleAt(body, 0));
    this.#latestSeconds = seconds;

    const dilated: Dilated[] = [];
    for (const parts of this.#dilated.values()) {
      for (const part of parts.values()) dilated.push(part);
    }
    return dilated;
  }

  #updateInZones(body: HavokBody): void {
    if (body.disableSync) return void this.#dilated.delete(body);
    let trail = this.#trails.get(body);
    if (!trail) this.#trails.set(body, (trail = new Trail()));
    const count = body.numInstances;
    const parts = count ? this.#dilated.get(body) : undefined;
    for (const [index, part] of parts ?? []) {
      // A body that has got its first thin instances is no longer converted as a whole.
      if (part.body === body || part.body.isDisposed) parts!.delete(index);
    }
    for (let index = 0; index < (count || 1); index++) {
      const position = nodePositionOf(body, index);
      this.#update(body, index, this.#scaleAt(body, index, position));
      trail.record(index, position, this.#latestSeconds);
    }
  }

  #update(body: HavokBody, index: number, scale: number): void {
    let parts = this.#dilated.get(body);
    let dilated = parts?.get(index);
    // A body that is back at normal speed may still have an impact to finish at its old scale.
    if (scale === 1 && (dilated?.impacts.scale ?? 1) === 1 && !this.#bindings.has(body)) {
      if (parts?.delete(index) && parts.size === 0) this.#dilated.delete(body);
      return;
    }
    const timeline = this.#sharedTimelineOf(body);
    if (!dilated) {
      const part = this.#zones && body.numInstances ? viewOfInstance(body, index) : body;
      const impacts = new ImpactDetector(part);
      const velocity = this.#trails.get(body)?.velocityOf(index);
      if (velocity) impacts.recall(velocity, this.#latestSeconds);
      dilated = { body: part, dilation: new Dilation(part), impacts, timeline, scale };
      if (!parts) this.#dilated.set(body, (parts = new Map()));
      parts.set(index, dilated);
    }
    dilated.timeline = timeline;
    dilated.scale = scale;
  }

  #sharedTimelineOf(body: HavokBody): TimelineNode {
    const timeline = this.timelineOf(body);
    const own = this.#zones?.timelineOf(body.transformNode);
    return own === timeline ? own.leader : timeline;
  }

  #scaleAt(body: HavokBody, index: number, position?: Vec3): number {
    if (this.exempt.has(body)) return 1;
    const timeline = this.timelineOf(body);
    const zones = this.#zones;
    let scale = timeline === this.#time ? 1 : deltaOf(timeline) / deltaOf(this.#time);
    if (zones && !zones.isUniform && !body.disableSync) {
      const placeScale = zones.tickScaleAt(
        position ?? nodePositionOf(body, index),
        body.transformNode,
        timeline,
      );
      if (placeScale !== 1 && (placeScale < MIN_TIME_SCALE || !this.#isPosed(body, index)))
        scale *= placeScale;
    }
    return Number.isFinite(scale) && scale >= MIN_TIME_SCALE ? scale : 0;
  }
}
