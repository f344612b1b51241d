import type { Observable, Subscription } from 'rxjs';
import { intercept } from '../../internal/util';
import { type BodyPart, type HavokBody, type HavokEvent, instancesOf, type World } from '../havok';
import { fromBabylon } from '../observables';
import { CharacterOverlaps } from './character-overlaps';
import { ContactTracker } from './contacts';
import { createCollisionSwitch } from './event-masks';
import { OverlapTracker } from './overlaps';
import { PairStream } from './pair-stream';
import type { Collision, Trigger } from './pairs';
import { guardReshaping } from './reshape-guard';

/** Collects what Havok reports during a step, and emits it afterwards, for each pair of bodies. */
export class PhysicsEvents {
  readonly #contacts: ContactTracker;
  /**
   * The pairs that have a character in them. A character keeps a gap to what it touches, so Havok
   * sees only the dynamic bodies that hit it, and the character reports the rest once a tick.
   */
  readonly #characterContacts: ContactTracker;
  /** The characters' bodies, each with the triggers that Havok has seen reach it in this step. */
  readonly #characters = new Map<HavokBody, BodyPart[]>();
  readonly #characterOverlaps = new CharacterOverlaps();
  readonly #overlaps = new OverlapTracker();
  readonly #collisions: PairStream<Collision<HavokBody>>;
  readonly #triggers: PairStream<Trigger<HavokBody>>;
  readonly #reportCollisions: (on: boolean) => void;
  /** Whether collisions are tracked. Triggers always are: Havok reports each entry only once. */
  #listening = false;
  /** Whether Havok has lost a body since the pairs were last checked for that. */
  #bodyRemoved = false;

  /** @param scaleOf - How fast a body's time runs against the world's. */
  constructor(
    world: World,
    lifetime: Subscription,
    scaleOf: (body: HavokBody, index: number) => number,
  ) {
    const contacts = new ContactTracker(world.plugin._hknp, scaleOf);
    this.#contacts = contacts;
    this.#characterContacts = new ContactTracker(world.plugin._hknp, scaleOf);
    this.#collisions = new PairStream({
      isEnd: ({ type }) => type === 'end',
      lateStart: (latest) => {
        const { time } = contacts;
        // The latest event of a pair that is asleep or frozen is from an earlier tick.
        const impulse = latest.time === time ? latest.impulse : 0;
        return { ...latest, type: 'start', impulse, time };
      },
    });
    this.#triggers = new PairStream({
      isEnd: ({ type }) => type === 'exit',
      lateStart: (latest) => ({ ...latest, time: this.#overlaps.time }),
    });
    // Havok forgets a body's contacts when its event mask changes.
    this.#reportCollisions = createCollisionSwitch(world, lifetime, (body) =>
      this.recheckContacts(body),
    );
    this.#listen(world, lifetime);
    lifetime.add(() => {
      this.#stopListening();
      this.#overlaps.clear();
      this.#characterOverlaps.clear();
      this.#triggers.clear();
    });
  }

  get collision$(): Observable<Collision<HavokBody>> {
    return this.#collisions.event$;
  }

  get trigger$(): Observable<Trigger<HavokBody>> {
    return this.#triggers.event$;
  }

  beginTick(time: number): void {
    this.#contacts.time = this.#characterContacts.time = time;
    this.#overlaps.time = this.#characterOverlaps.time = time;
  }

  beforeStep(): void {
    // A new thin instance may have taken a removed one's index, and must start after that has
    // ended.
    this.#endRemovedPairs();
    if (this.#collisions.observed) this.#listening = true;
    else if (this.#listening) this.#stopListening();
    this.#reportCollisions(this.#listening);
  }

  afterSubstep(): void {
    this.#contacts.afterSubstep();
    this.#overlaps.afterSubstep();
  }

  /** Treats the body as a character's, until the returned function is called. */
  addCharacter(body: HavokBody): () => void {
    for (const { hpBodyId } of instancesOf(body)) {
      this.#contacts.remove(hpBodyId);
      this.#overlaps.remove(hpBodyId);
    }
    this.#characters.set(body, []);
    return () => this.#characters.delete(body);
  }

  /**
   * Takes a character's report of a surface that it touches in this tick.
   *
   * @param canStart - False for a surface that is only near enough to keep a contact going.
   */
  touchCharacter(report: HavokEvent, canStart: boolean): void {
    const contacts = this.#characterContacts;
    if (this.#listening && (canStart || contacts.has(report))) contacts.touch(report);
  }

  /** Returns and clears the triggers that Havok has seen reach a character's body. */
  takeArrivals(body: HavokBody): BodyPart[] {
    return this.#characters.get(body)?.splice(0) ?? [];
  }

  /** Takes a character's report of a trigger that it has met in this tick. */
  overlapCharacter(collider: HavokBody, { body, index }: BodyPart): void {
    this.#characterOverlaps.report({
      type: 'TRIGGER_ENTERED',
      collider,
      colliderIndex: 0,
      collidedAgainst: body,
      collidedAgainstIndex: index,
    });
  }

  /** Call this method once in each step, when all characters have moved. */
  afterCharacters(): void {
    this.#characterContacts.endUntouched();
    this.#characterOverlaps.endUnreported();
  }

  /** Marks a body that may have lost its contacts, for example by a teleport. */
  recheckContacts(body: HavokBody): void {
    for (const { hpBodyId } of instancesOf(body)) this.#contacts.recheckContacts(hpBodyId);
  }

  /** Emits the tick's events, and then the ends of the bodies that their handlers dispose. */
  emit(): void {
    do {
      this.#endRemovedPairs();
      this.#collisions.emit([...this.#contacts.take(), ...this.#characterContacts.take()]);
      this.#triggers.emit([...this.#overlaps.take(), ...this.#characterOverlaps.take()]);
    } while (this.#bodyRemoved);
  }

  complete(): void {
    this.#collisions.complete();
    this.#triggers.complete();
  }

  #listen(world: World, lifetime: Subscription): void {
    const { plugin } = world;
    const teardowns = [
      fromBabylon(plugin.onCollisionObservable).subscribe((report) => {
        if (!this.#listening) return;
        const hasCharacter =
          this.#characters.has(report.collider) || this.#characters.has(report.collidedAgainst);
        (hasCharacter ? this.#characterContacts : this.#contacts).touch(report);
      }),
      fromBabylon(plugin.onCollisionEndedObservable).subscribe((report) => {
        this.#contacts.release(report);
      }),
      fromBabylon(plugin.onTriggerCollisionObservable).subscribe((report) => {
        const { collider: a, collidedAgainst: b } = report;
        const [ofA, ofB] = [this.#characters.get(a), this.#characters.get(b)];
        // A character reports its own triggers, and takes Havok's report only as a hint.
        this.#overlaps.report(report, !!(ofA ?? ofB));
        if (report.type === 'TRIGGER_EXITED') return;
        ofA?.push({ body: b, index: report.collidedAgainstIndex });
        ofB?.push({ body: a, index: report.colliderIndex });
      }),
      // Babylon calls this for a disposed body, a removed thin instance and a change of region.
      intercept(plugin._hknp, 'HP_World_RemoveBody', (removeBody, region, id) => {
        this.#bodyRemoved = true;
        this.#contacts.remove(id);
        this.#overlaps.remove(id);
        return removeBody(region, id);
      }),
      guardReshaping(world, (id) => this.#overlaps.has(id) || this.#characterOverlaps.has(id)),
    ];
    for (const teardown of teardowns) lifetime.add(teardown);
  }

  #endRemovedPairs(): void {
    if (!this.#bodyRemoved) return;
    this.#bodyRemoved = false;
    this.#contacts.endRemovedPairs();
    this.#characterContacts.endRemovedPairs();
    this.#overlaps.endRemovedPairs();
    this.#characterOverlaps.endRemovedPairs();
  }

  #stopListening(): void {
    this.#listening = false;
    this.#contacts.clear();
    this.#characterContacts.clear();
    this.#collisions.clear();
  }
}
