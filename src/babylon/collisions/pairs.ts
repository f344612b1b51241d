import type { Vec3 } from '../../math/geometry';
import { type BodyId, type BodyLike, type HavokBody, type HavokEvent, idOf } from '../havok';

/** Two bodies that met or parted in a tick. In an 'end' or 'exit', either may be disposed. */
export interface BodyPairEvent<Body> {
  readonly a: Body;
  readonly b: Body;
  /** The index of the thin instance of `a`, or 0 for a body without thin instances. */
  readonly aIndex: number;
  readonly bIndex: number;
  /** The tick's `time`, on the timeline that steps the physics. */
  readonly time: number;
}

/** The contact of two bodies in one tick. The object is never reused or changed. */
export interface Collision<Body = BodyLike> extends BodyPairEvent<Body> {
  readonly type: 'start' | 'stay' | 'end';
  /** The point where the bodies pressed hardest, in world space. An 'end' has none. */
  readonly point: Vec3 | undefined;
  /** The unit vector at `point`, from `a` towards `b`. An 'end' has none. */
  readonly normal: Vec3 | undefined;
  /** The impulse summed over all contact points and substeps, in newton seconds. */
  readonly impulse: number;
}

/** A body crossing the border of a trigger shape. Either of the two may be the trigger. */
export interface Trigger<Body = BodyLike> extends BodyPairEvent<Body> {
  readonly type: 'enter' | 'exit';
}

/** Two bodies, or thin instances, from the moment they meet until they part. */
export interface Pair {
  readonly a: HavokBody;
  readonly b: HavokBody;
  readonly aIndex: number;
  readonly bIndex: number;
  readonly aId: BodyId;
  readonly bId: BodyId;
}

/** An event, with the pair that it belongs to. */
export interface PairEvent<Event> {
  readonly pair: Pair;
  readonly event: Event;
}

/** The pairs that are together, found by either of their two bodies. */
export class PairTable<State extends Pair> {
  readonly #partners = new Map<BodyId, Map<BodyId, State>>();

  /** The pair that Havok reports on, whichever way round it names the two. */
  find(report: HavokEvent): State | undefined {
    const aId = idOf(report.collider, report.colliderIndex);
    const bId = idOf(report.collidedAgainst, report.collidedAgainstIndex);
    return aId && bId && this.#partners.get(aId)?.get(bId);
  }

  /** The pairs that one body is in. */
  of(id: BodyId): Iterable<State> {
    return this.#partners.get(id)?.values() ?? [];
  }

  add(pair: State): void {
    this.#link(pair.aId, pair.bId, pair);
    this.#link(pair.bId, pair.aId, pair);
  }

  delete({ aId, bId }: State): void {
    this.#unlink(aId, bId);
    this.#unlink(bId, aId);
  }

  clear(): void {
    this.#partners.clear();
  }

  #link(id: BodyId, partner: BodyId, pair: State): void {
    const partners = this.#partners.get(id) ?? new Map<BodyId, State>();
    this.#partners.set(id, partners.set(partner, pair));
  }

  #unlink(id: BodyId, partner: BodyId): void {
    const partners = this.#partners.get(id);
    partners?.delete(partner);
    if (partners?.size === 0) this.#partners.delete(id);
  }
}

/** The pair that Havok reports on. There is none if an earlier observer has disposed either body. */
export function pairOf(report: HavokEvent): Pair | undefined {
  const { collider: a, colliderIndex: aIndex } = report;
  const { collidedAgainst: b, collidedAgainstIndex: bIndex } = report;
  const aId = idOf(a, aIndex);
  const bId = idOf(b, bIndex);
  return aId && bId && { a, b, aIndex, bIndex, aId, bId };
}

export function triggerEvent(
  pair: Pair,
  type: Trigger['type'],
  time: number,
): PairEvent<Trigger<HavokBody>> {
  const { a, b, aIndex, bIndex } = pair;
  return { pair, event: { type, a, b, aIndex, bIndex, time } };
}

/** Whether either body has been disposed, or either thin instance removed. */
export function hasLostBody({ a, b, aIndex, bIndex, aId, bId }: Pair): boolean {
  return idOf(a, aIndex) !== aId || idOf(b, bIndex) !== bId;
}
