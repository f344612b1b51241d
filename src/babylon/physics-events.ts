import { Observable, type Subscription } from 'rxjs';
import { type Audience, join, tell } from '../internal/audience';
import type { Vec3 } from '../math';
import { fromBabylon } from './from-babylon';
import { collisionSwitch } from './physics-callbacks';
import { FrozenContacts } from './physics-frozen';
import { DYNAMIC, type HavokBody, type HavokEvent, type World } from './physics-havok';
import type { Collision, Trigger } from './physics-types';

/** A pair's collision so far in this tick, and the impulse at its `point`. */
interface Contact {
  collision: Collision<HavokBody>;
  strongest: number;
}

const COLLISION_TYPES: Record<string, Collision['type']> = {
  COLLISION_STARTED: 'start',
  COLLISION_CONTINUED: 'stay',
  COLLISION_FINISHED: 'end',
};

/**
 * Collects what Havok reports during a step, and emits it afterwards. Havok reports each contact
 * point in each substep, through vectors that it reuses; we make one fresh event for each pair.
 */
export class PhysicsEvents {
  readonly collision$: Observable<Collision<HavokBody>>;
  readonly trigger$: Observable<Trigger<HavokBody>>;

  readonly #collisionWatchers: Audience<Collision<HavokBody>> = new Set();
  readonly #triggerWatchers: Audience<Trigger<HavokBody>> = new Set();
  readonly #reportCollisions: (on: boolean) => void;
  readonly #contacts: Contact[] = [];
  readonly #triggers: Trigger<HavokBody>[] = [];
  /** The contacts by their `a`, then their `b`. */
  readonly #byPair = new Map<HavokBody, Map<HavokBody, Map<string, Contact>>>();
  readonly #frozen: FrozenContacts;
  #time = 0;

  constructor(world: World, lifetime: Subscription, hangs: (body: HavokBody) => boolean) {
    const { plugin } = world;
    const fixed = (body: HavokBody, index: number): boolean =>
      hangs(body) || body.getMotionType(index) !== DYNAMIC;
    this.#frozen = new FrozenContacts(
      ({ a, b, aIndex, bIndex }) =>
        (hangs(a) && fixed(b, bIndex)) || (hangs(b) && fixed(a, aIndex)),
    );
    lifetime.add(() => this.#frozen.clear());
    this.#reportCollisions = collisionSwitch(world, lifetime);
    this.collision$ = stream(this.#collisionWatchers, lifetime);
    this.trigger$ = stream(this.#triggerWatchers, lifetime);

    for (const source of [plugin.onCollisionObservable, plugin.onCollisionEndedObservable]) {
      lifetime.add(fromBabylon(source).subscribe((event) => this.#addContact(event)));
    }
    lifetime.add(
      fromBabylon(plugin.onTriggerCollisionObservable).subscribe((event) => {
        const type = event.type === 'TRIGGER_EXITED' ? 'exit' : 'enter';
        this.#triggers.push({ type, ...pairOf(event), time: this.#time });
      }),
    );
  }

  beforeStep(time: number): void {
    this.#time = time;
    this.#reportCollisions(this.#collisionWatchers.size > 0);
    if (!this.#collisionWatchers.size) this.#frozen.clear();
  }

  afterStep(): void {
    this.#byPair.clear();
    const reported = this.#contacts.splice(0).map(({ collision }) => collision);
    for (const collision of this.#frozen.correct(reported, this.#time))
      emit(this.#collisionWatchers, collision);
    for (const trigger of this.#triggers.splice(0)) emit(this.#triggerWatchers, trigger);
  }

  complete(): void {
    tell([...this.#collisionWatchers, ...this.#triggerWatchers], (watcher) => watcher.complete());
  }

  #addContact(event: HavokEvent): void {
    if (!this.#collisionWatchers.size) return;
    const { impulse = 0 } = event;
    const type = COLLISION_TYPES[event.type]!;
    const pair = pairOf(event);
    const where = { point: copy(event.point), normal: copy(event.normal) };
    const byInstances = within(within(this.#byPair, pair.a), pair.b);
    const instances = `${pair.aIndex} ${pair.bIndex}`;
    const known = byInstances.get(instances);

    if (known && (known.collision.type === 'end') === (type === 'end')) {
      const { collision, strongest } = known;
      known.collision = {
        ...collision,
        ...(impulse > strongest && where),
        impulse: collision.impulse + impulse,
      };
      known.strongest = Math.max(strongest, impulse);
    } else {
      const collision = { type, ...pair, ...where, impulse, time: this.#time };
      const contact = { collision, strongest: impulse };
      byInstances.set(instances, contact);
      this.#contacts.push(contact);
    }
  }
}

function stream<T>(watchers: Audience<T>, lifetime: Subscription): Observable<T> {
  return new Observable((subscriber) => {
    if (lifetime.closed) subscriber.complete();
    else join(watchers, subscriber);
  });
}

/** As in Babylon, a body that an earlier event's handler has disposed collides no more. */
function emit<T extends { a: HavokBody; b: HavokBody }>(watchers: Audience<T>, event: T): void {
  if (!event.a.isDisposed && !event.b.isDisposed) tell(watchers, (watcher) => watcher.next(event));
}

function pairOf(event: HavokEvent): Omit<Trigger<HavokBody>, 'type' | 'time'> {
  return {
    a: event.collider,
    b: event.collidedAgainst,
    aIndex: event.colliderIndex,
    bIndex: event.collidedAgainstIndex,
  };
}

function copy(vector: Vec3 | undefined): Vec3 | undefined {
  return vector && { x: vector.x, y: vector.y, z: vector.z };
}

function within<Key, K, V>(maps: Map<Key, Map<K, V>>, key: Key): Map<K, V> {
  let map = maps.get(key);
  if (!map) maps.set(key, (map = new Map()));
  return map;
}
