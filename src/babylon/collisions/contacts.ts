// Havok reports contact points, not pairs of bodies. Each triangle or child shape starts and
// finishes by itself, and the numbers of starts and finishes do not match, so they cannot be
// counted. But Havok reports every point that touches in every step, unless the bodies sleep. So a
// pair touches for as long as it is reported, or sleeps.
import type { Vec3 } from '../../math/geometry';
import {
  type BodyId,
  DYNAMIC,
  type Havok,
  type HavokBody,
  type HavokEvent,
  isAwake,
} from '../havok';
import { type Collision, hasLostBody, type Pair, type PairEvent, pairOf, PairTable } from './pairs';

/** A collision that is still being added up, over the contact points and substeps of a tick. */
type PendingCollision = { -readonly [Field in keyof Collision]: Collision<HavokBody>[Field] };

interface Contact extends Pair {
  /** The pair's 'start' or 'stay' in this tick, once Havok has reported it. */
  pending: PendingCollision | undefined;
  /** The impulse at the pending collision's `point`. */
  maxImpulse: number;
  /** Whether Havok has reported a touching point in this substep. */
  touched: boolean;
  /** Whether Havok has reported a finished point since the pair last touched. */
  released: boolean;
  /** How long the pair has not touched, in substeps of its own time. */
  substepsApart: number;
}

/** Turns Havok's reports of contact points into the starts, stays and ends of pairs. */
export class ContactTracker {
  readonly #havok: Havok;
  readonly #scaleOf: (body: HavokBody, index: number) => number;
  readonly #table = new PairTable<Contact>();
  /** The pairs to check after each substep. Sleeping pairs are left out, and cost nothing. */
  readonly #active = new Set<Contact>();
  #events: (PairEvent<PendingCollision> & { pair: Contact })[] = [];
  /** The `time` to stamp on new events. */
  time = 0;

  /** @param scaleOf - How fast a body's time runs against the world's. */
  constructor(havok: Havok, scaleOf: (body: HavokBody, index: number) => number) {
    this.#havok = havok;
    this.#scaleOf = scaleOf;
  }

  /** Handles Havok's report of a point that has started or continues to touch. */
  touch(report: HavokEvent): void {
    const known = this.#table.find(report);
    const contact = known ?? this.#add(report);
    if (!contact) return;
    contact.touched = true;
    this.#active.add(contact);

    const pending = (contact.pending ??= this.#queueEvent(contact, known ? 'stay' : 'start'));
    const { impulse = 0, point, normal } = report;
    pending.impulse += impulse;
    if (pending.point && impulse <= contact.maxImpulse) return;
    contact.maxImpulse = impulse;
    // Babylon reuses its vectors, and may name the two bodies the other way round than before.
    const isSameOrder = report.collider === contact.a && report.colliderIndex === contact.aIndex;
    pending.point = scaled(point!, 1);
    pending.normal = scaled(normal!, isSameOrder ? 1 : -1);
  }

  /** Handles Havok's report of a finished point. The pair's other points may still touch. */
  release(report: HavokEvent): void {
    const contact = this.#table.find(report);
    if (!contact) return;
    contact.released = true;
    this.#active.add(contact);
  }

  /** Handles a body's removal from its region, where Havok drops its contacts silently. */
  remove(id: BodyId): void {
    for (const contact of this.#table.of(id)) contact.released = true;
    this.recheckContacts(id);
  }

  /**
   * Marks a body that may have lost its contacts. Each contact ends as soon as a step fails to
   * report it.
   */
  recheckContacts(id: BodyId): void {
    for (const contact of this.#table.of(id)) {
      contact.substepsApart = Infinity;
      this.#active.add(contact);
    }
  }

  afterSubstep(): void {
    for (const contact of this.#active) {
      if (contact.touched) {
        contact.touched = contact.released = false;
        contact.substepsApart = 0;
      } else if (hasLostBody(contact)) this.#end(contact);
      else this.#checkUntouched(contact);
    }
  }

  /** Ends every pair that has not been reported since the previous call, asleep or not. */
  endUntouched(): void {
    for (const contact of this.#active) {
      if (contact.touched) contact.touched = false;
      else this.#end(contact);
    }
  }

  /** Whether the pair of a report has started and not ended. */
  has(report: HavokEvent): boolean {
    return this.#table.find(report) !== undefined;
  }

  /** Ends the pairs that have lost a body. */
  endRemovedPairs(): void {
    for (const contact of this.#active) if (hasLostBody(contact)) this.#end(contact);
  }

  /** Returns and clears the queued events, which are never changed afterwards. */
  take(): PairEvent<Collision<HavokBody>>[] {
    const events = this.#events;
    this.#events = [];
    for (const { pair } of events) pair.pending = undefined;
    return events;
  }

  clear(): void {
    this.#table.clear();
    this.#active.clear();
    this.#events = [];
  }

  /**
   * A pair ends once it has been apart for a substep of its own time. At normal speed that is at
   * once. In slow motion a resting contact may come loose for a step without parting, and Havok
   * drops the contacts of a frozen body altogether.
   */
  #checkUntouched(contact: Contact): void {
    const scale = this.#scaleOfPair(contact);
    if (scale === 0) return;
    if (!contact.released && this.#isAsleep(contact)) {
      contact.substepsApart = 0;
      this.#active.delete(contact);
      return;
    }
    contact.substepsApart += scale;
    // A pair that is woken in the middle of a step is silent in that step, so silence needs two.
    if (contact.substepsApart >= (contact.released ? 1 : 2)) this.#end(contact);
  }

  /** How fast time runs for the faster of the bodies that a contact can move. */
  #scaleOfPair({ a, b, aIndex, bIndex }: Contact): number {
    const scales: number[] = [];
    if (a.getMotionType(aIndex) === DYNAMIC) scales.push(this.#scaleOf(a, aIndex));
    if (b.getMotionType(bIndex) === DYNAMIC) scales.push(this.#scaleOf(b, bIndex));
    return scales.length > 0 ? Math.max(...scales) : 1;
  }

  #isAsleep({ a, b, aIndex, bIndex, aId, bId }: Contact): boolean {
    const moves = (body: HavokBody, index: number, id: BodyId): boolean =>
      body.getMotionType(index) === DYNAMIC && isAwake(this.#havok, id);
    return !moves(a, aIndex, aId) && !moves(b, bIndex, bId);
  }

  #add(report: HavokEvent): Contact | undefined {
    const pair = pairOf(report);
    if (!pair) return undefined;
    const contact: Contact = {
      ...pair,
      pending: undefined,
      maxImpulse: 0,
      touched: false,
      released: false,
      substepsApart: 0,
    };
    this.#table.add(contact);
    return contact;
  }

  #end(contact: Contact): void {
    this.#table.delete(contact);
    this.#active.delete(contact);
    this.#queueEvent(contact, 'end');
  }

  #queueEvent(pair: Contact, type: Collision['type']): PendingCollision {
    const { a, b, aIndex, bIndex } = pair;
    const { time } = this;
    const event = {
      type,
      a,
      b,
      aIndex,
      bIndex,
      point: undefined,
      normal: undefined,
      impulse: 0,
      time,
    };
    this.#events.push({ pair, event });
    return event;
  }
}

function scaled({ x, y, z }: Vec3, factor: number): Vec3 {
  return { x: x * factor, y: y * factor, z: z * factor };
}
