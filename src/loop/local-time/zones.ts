import { COMPLETED } from '../../internal/emitter';
import {
  fail,
  requireKnownOptions,
  requireNonNegative,
  requireString,
} from '../../internal/validate';
import { requireTimeSource, type Timeline, TimelineNode, type TimeSource } from '../core';
import { LocalTimeline } from './local-timeline';
import { freeName, isWithin } from './placed-timeline';
import { nameOf, type Point, requirePlace, requirePoint, type Thing } from './things';
import { ThingGroup } from './thing-group';
import { requireGeometry, type Zone, type ZoneOptions, ZoneTimeline } from './zone';
import { ZoneField } from './zone-field';

/** The zones of one timeline. Where zones overlap, their speeds multiply. */
export interface Zones {
  /** Adds a sphere or a box, which counts from the next tick until it is disposed. */
  add(options: ZoneOptions): Zone;
  /**
   * The timeline of a thing, made on first use. In each tick it runs at the speed of the place where
   * the thing was as that tick began. It can be scaled, paused and bent like any other timeline, and
   * it is disposed with the thing. For a thing that has no `dispose`, dispose the timeline yourself.
   *
   * @param parent - The timeline whose speed the zones multiply: the zones' own, or one below it.
   * @example
   * bindAnimation(zones.timeOf(guard, enemies), walk);
   */
  timeOf(thing: Thing, parent?: TimeSource): Timeline;
  /** The product of the zones' speeds at a point: 1 outside all of them. */
  scaleAt(point: Point): number;
  /** Disposes every zone, and the timeline of every thing. */
  dispose(): void;
}

const fields = /* @__PURE__ */ new WeakMap<Zones, ZoneField>();

/**
 * Makes a set of zones: places in which time has another speed. The zones end with `time`.
 *
 *     a zone of scale 0.25    |   edge   |   inside   |   edge   |
 *     speed                 1 1   0.625  0.25      0.25   0.625  1 1
 *
 * @example
 * const zones = createZones(world);
 * zones.add({ center: { x: 0, y: 1, z: 8 }, radius: 3, edge: 1, scale: 0.25 });
 * zones.timeOf(drone).tick$.subscribe(({ deltaSeconds }) => (drone.position.z += deltaSeconds));
 */
export function createZones(time: TimeSource): Zones {
  const node = requireTimeSource('createZones', time);
  if (node.group.host) {
    throw new Error(`createZones: "${node.name}" is a match's time, and zones cannot be saved`);
  }
  const field = new ZoneField(node);
  const groups = new Map<TimelineNode, ThingGroup>();
  let isDisposed = false;

  const add = (options: ZoneOptions): Zone => {
    const call = 'zones.add';
    requireKnownOptions(call, options, ZONE_OPTIONS);
    const { center, radius, size, rotation, edge = 0, scale = 1, except = [] } = options;
    const { name = 'zone' } = options;
    const geometry = { center, radius, size, rotation, edge };
    requireGeometry(call, geometry);
    requireNonNegative(call, 'scale', scale);
    requireString(call, 'name', name);
    if (!Array.isArray(except)) fail(call, 'except', 'an array of things', except);
    for (const [index, thing] of except.entries()) requirePlace(call, `except[${index}]`, thing);

    // The tick that is running must not see the new zone.
    field.beginTick();
    const settings = { ...geometry, scale, except };
    const zone = new ZoneTimeline(freeName(node, name), node, settings, field.beginTick);
    const handle = time.timeline(zone.name);
    field.zones.add(zone);
    zone.onRelease(() => field.remove(zone));
    if (isDisposed) zone.dispose();
    return zone.open(handle);
  };

  const groupUnder = (parent: TimeSource, parentNode: TimelineNode): ThingGroup => {
    const existing = groups.get(parentNode);
    if (existing && !existing.node.lifetime.closeReason) return existing;
    const group = new ThingGroup(parent);
    groups.set(parentNode, group);
    group.node.disposal.at('release').subscribe(() => {
      if (groups.get(parentNode) === group) groups.delete(parentNode);
    });
    if (isDisposed) group.handle.dispose();
    return group;
  };

  const timeOf = (thing: Thing, parent?: TimeSource): Timeline => {
    const call = 'zones.timeOf';
    const identity = requirePlace(call, 'thing', thing);
    const base = parent === undefined ? node : requireTimeSource(call, parent);
    if (!isWithin(base, node)) {
      throw new Error(`${call}: "${base.name}" is not below "${node.name}", which has the zones`);
    }
    const existing = field.timelineOf(identity);
    if (existing) {
      const firstBase = existing.base;
      if (parent === undefined || base === firstBase) return existing.handle!;
      throw new Error(
        `${call}: "${nameOf(identity)}" has its time under "${firstBase.name}" already, so it ` +
          `cannot have one under "${base.name}". Give the parent in the first call`,
      );
    }

    const group = groupUnder(parent ?? time, base);
    const name = nameOf(identity);
    const timeline = new LocalTimeline(group.takeName(name), group.node, identity, field);
    const handle = group.handle.timeline(timeline.name);
    field.addTimeline(timeline);
    const stopWatching = timeline.endWith(identity);
    timeline.onRelease(() => {
      stopWatching();
      group.releaseName(name);
    });
    return handle;
  };

  const zones: Zones = {
    add,
    timeOf,
    scaleAt(point) {
      requirePoint('zones.scaleAt', 'point', point);
      return field.scaleAt(point);
    },
    dispose() {
      isDisposed = true;
      const owned = [...field.zones, ...[...groups.values()].map((group) => group.node)];
      // Together, so that every `disposed$` emits before any stream completes.
      const outermost = owned.filter((a) => !owned.some((b) => a !== b && isWithin(a, b)));
      TimelineNode.end(outermost, COMPLETED);
    },
  };
  fields.set(zones, field);
  return zones;
}

const ZONE_OPTIONS = [
  'center',
  'radius',
  'size',
  'rotation',
  'edge',
  'scale',
  'except',
  'name',
] as const;

/** Checks an option that should come from `createZones`, and returns its field. */
export function requireZones(call: string, zones: Zones): ZoneField {
  return fields.get(zones) ?? fail(call, 'zones', 'the result of createZones', zones);
}
