import { addScaled, type Vec3 } from '../../math/geometry';
import {
  type BodyPart,
  type ContactPoint,
  DYNAMIC,
  type HavokBody,
  type Region,
  type SceneNode,
  STATIC,
  type Triple,
  type World,
} from '../havok';
import type { Controller } from './controller';

/** Havok keeps this many of a query's hits, the nearest ones. Each triangle is a hit. */
export const MAX_HITS = 32;

type Proximity = [distance: number, onShape: ContactPoint, onBody: ContactPoint];

/** A point on the surface of a body. */
export interface Surface extends BodyPart {
  readonly point: Vec3;
  /** The unit vector out of the body, towards the character. */
  readonly normal: Vec3;
}

/** The point of a body, or of one of its triangles or child shapes, that is nearest a character. */
export interface Hit extends Surface {
  /** The distance to the character's shape, less `keepDistance`. It is negative if too close. */
  readonly gap: number;
  readonly isDynamic: boolean;
  readonly isStatic: boolean;
}

export function isSamePart(a: BodyPart, b: BodyPart): boolean {
  return a.body === b.body && a.index === b.index;
}

/** What is around a character at one position. */
export interface Surroundings {
  readonly hits: readonly Hit[];
  /** No surface with a smaller gap is missing from `hits`. */
  readonly reach: number;
}

/** Asks Havok what is near one character, during one tick's move. */
export class Probe {
  readonly controller: Controller;

  readonly #world: World;
  readonly #collector: unknown;
  readonly #node: SceneNode;
  readonly #reach: number;
  readonly #region: Region;
  #ignores: ((hit: Hit) => boolean) | undefined;
  /** A move asks about the same position several times, and no body moves meanwhile. */
  readonly #answers = new Map<Vec3, Surroundings>();

  /**
   * @param node - The character's node. The bodies below it, such as a sword, are no obstacles.
   * @param reach - The greatest gap to look across, in metres.
   */
  constructor(
    world: World,
    collector: unknown,
    controller: Controller,
    node: SceneNode,
    reach: number,
  ) {
    this.controller = controller;
    this.#world = world;
    this.#collector = collector;
    this.#node = node;
    this.#reach = reach;
    this.#region = controller._body._pluginData!.worldRegion;
  }

  /** A probe like this one, whose `around` leaves out the hits that `ignores` accepts. */
  without(ignores: (hit: Hit) => boolean): Probe {
    const probe = new Probe(this.#world, this.#collector, this.controller, this.#node, this.#reach);
    probe.#ignores = ignores;
    return probe;
  }

  /** What would be around the character if it stood at `position`. Triggers are left out. */
  around(position: Vec3): Surroundings {
    let surroundings = this.#answers.get(position);
    if (!surroundings) {
      surroundings = this.#query(position);
      this.#answers.set(position, surroundings);
    }
    return surroundings;
  }

  /** The first surface that a ray meets on its way down from `from`, within `length`. */
  below(from: Vec3, length: number): Surface | undefined {
    const havok = this.#world.plugin._hknp;
    const { shape, up, _body: body } = this.controller;
    havok.HP_World_CastRayWithCollector(this.#region.world, this.#collector, [
      this.#toRegion(from),
      this.#toRegion(addScaled(from, up, -length)),
      [shape.filterMembershipMask, shape.filterCollideMask],
      false,
      body._pluginData!.hpBodyId,
    ]);
    let first: Surface | undefined;
    let firstFraction = Infinity;
    const [, count] = havok.HP_QueryCollector_GetNumHits(this.#collector);
    for (let i = 0; i < count; i++) {
      const [, [fraction, contact]] = havok.HP_QueryCollector_GetCastRayResult(this.#collector, i);
      const surface = fraction < firstFraction && this.#surfaceAt(contact);
      if (surface) [first, firstFraction] = [surface, fraction];
    }
    return first;
  }

  /** The triggers that the character would overlap at `position`. */
  triggersAt(position: Vec3): BodyPart[] {
    const overlaps = (hitsTriggers: boolean): bigint[] =>
      this.#nearest(position, 0, hitsTriggers).map(([, , [[id]]]) => id);
    const ids = overlaps(true);
    // A hit does not say whether it is a trigger's, so the solid ones are asked for and taken away.
    if (ids.length > 0 && !this.controller.shape.isTrigger) {
      for (const solid of overlaps(false)) {
        if (ids.includes(solid)) ids.splice(ids.indexOf(solid), 1);
      }
    }
    return [...new Set(ids)].flatMap((id) => this.#world.plugin._bodies.get(id) ?? []);
  }

  #nearest(position: Vec3, maxDistance: number, hitsTriggers: boolean): Proximity[] {
    const havok = this.#world.plugin._hknp;
    const { shape, _body: body } = this.controller;
    havok.HP_World_ShapeProximityWithCollector(this.#region.world, this.#collector, [
      shape._pluginData,
      this.#toRegion(position),
      [0, 0, 0, 1],
      maxDistance,
      hitsTriggers,
      body._pluginData!.hpBodyId,
    ]);
    const found: Proximity[] = [];
    const [, count] = havok.HP_QueryCollector_GetNumHits(this.#collector);
    for (let i = 0; i < count; i++) {
      found.push(havok.HP_QueryCollector_GetShapeProximityResult(this.#collector, i)[1]);
    }
    return found;
  }

  #query(position: Vec3): Surroundings {
    const { keepDistance } = this.controller;
    const found = this.#nearest(position, keepDistance + this.#reach, false);
    const hits: Hit[] = [];
    let widestGap = 0;
    for (const [distance, , contact] of found) {
      const gap = distance - keepDistance;
      widestGap = Math.max(widestGap, gap);
      const surface = this.#surfaceAt(contact);
      if (!surface) continue;
      const motion = surface.body.getMotionType(surface.index);
      const hit = { ...surface, gap, isDynamic: motion === DYNAMIC, isStatic: motion === STATIC };
      if (!this.#ignores?.(hit)) hits.push(hit);
    }
    // A full collector has left out what lies beyond its last hit. Even then `keepDistance` is free.
    const reach = found.length < MAX_HITS ? this.#reach : Math.max(widestGap, keepDistance);
    return { hits, reach };
  }

  #surfaceAt([[id], , , point, [x, y, z]]: ContactPoint): Surface | undefined {
    const owner = this.#world.plugin._bodies.get(id);
    if (!owner || this.#isCarried(owner.body)) return undefined;
    const origin = this.#region.floatingOrigin;
    return {
      body: owner.body,
      index: owner.index,
      point: { x: point[0] + origin.x, y: point[1] + origin.y, z: point[2] + origin.z },
      normal: { x, y, z },
    };
  }

  #isCarried({ transformNode }: HavokBody): boolean {
    for (let node: SceneNode | null = transformNode; node; node = node.parent)
      if (node === this.#node) return true;
    return false;
  }

  #toRegion({ x, y, z }: Vec3): Triple {
    const origin = this.#region.floatingOrigin;
    return [x - origin.x, y - origin.y, z - origin.z];
  }
}
