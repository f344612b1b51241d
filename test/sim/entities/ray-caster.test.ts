import { isDeepStrictEqual } from 'node:util';
import { axisAngle, createRandom, type Random } from 'tickstream/math';
import type { Entity, Ray } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import type { Pose, Vec3 } from '../../../src/math/geometry';
import { blendEntities, Hitboxes, RayCaster } from '../../../src/sim/entities';
import type { Lag } from '../../../src/sim/input';
import { scan } from './plain-scan';

const RUNS = Number(process.env['RUNS'] ?? 4);
const SEATS = 4;
const TICKS = 5;
const EXTREMES = [0, -0, 1e-170, -3, 1e17, 1e120, -1e200, 1e308, Infinity, -Infinity, NaN];

/** What a kind of world holds, besides spheres and boxes that move, turn, teleport, come and go. */
interface Traits {
  /** Whole coordinates in a small space, so that rays graze hitboxes and hits tie. */
  readonly lattice?: boolean;
  /** Riders, rings of riders, and predicted entities. */
  readonly mixed?: boolean;
  readonly extremes?: boolean;
  readonly sharedIds?: boolean;
  readonly offset?: number;
}

/** Makes seeded worlds, lags and rays. */
class Maker {
  #nextId = 0;

  constructor(
    private readonly random: Random,
    private readonly traits: Traits,
  ) {}

  world(): Entity[] {
    return Array.from({ length: this.#pick([40, 150, 300]) }, () => this.#entity());
  }

  next(world: readonly Entity[]): readonly Entity[] {
    if (this.#chance(0.1)) return world;
    const moved = world.map((entity) => this.#change(entity));
    if (this.#chance(0.4)) return moved;
    const next = moved.filter(() => !this.#chance(0.03));
    for (let i = 0; i < 4; i++) next.splice(this.random.int(0, next.length), 0, this.#entity());
    return this.#chance(0.2) ? next.reverse() : next;
  }

  lag(tick: number): Lag {
    const from = tick - this.random.int(0, 4);
    const alpha = this.#pick([0, 1, 0.5, 0.5, this.random.float(), this.random.float(), 1.5]);
    const isMixed = this.traits.mixed && this.#chance(0.7);
    const predicted = isMixed ? tick - this.#pick([0, 0.5, 1, 1.25]) : undefined;
    return { from, to: from + this.random.int(0, 2), alpha, predicted };
  }

  ray(targets: readonly Entity[]): Ray {
    const finite = ({ x, y, z }: Vec3): Vec3 | undefined =>
      Number.isFinite(x + y + z) && x * x + y * y + z * z > 0 ? { x, y, z } : undefined;
    const origin = finite(this.#position()) ?? { x: 0, y: 0, z: 0 };
    const { x, y, z } = this.#pick(targets).pose.position;
    const aimed = { x: x - origin.x, y: y - origin.y, z: z - origin.z };
    const straight = this.#vector(() => this.#pick([0, 0, -0, 1, -1]));
    const odd = this.#vector(() => this.#pick([0, 1e-161, 1e-320, 1e200]));
    const direction = this.#chance(0.05) ? odd : this.#chance(0.5) ? aimed : straight;
    return {
      origin,
      direction: finite(direction) ?? { x: 1, y: 0, z: 0 },
      ...(this.#chance(0.3) && { distance: this.random.int(0, 12) }),
      ...(this.#chance(0.4) && { mask: this.random.int(1, 3) }),
    };
  }

  #entity(): Entity {
    const { mixed, sharedIds } = this.traits;
    const id = sharedIds && this.#chance(0.1) ? this.random.int(0, 20) : this.#nextId++;
    const length = (): number => this.#spoil(this.#number(0, 3));
    const shape = this.#chance(0.5) ? { radius: length() } : { size: this.#vector(length) };
    return {
      id,
      pose: this.#pose(this.#position()),
      ...(this.#chance(0.95) && { shape }),
      ...(this.#chance(0.1) && { owner: this.random.int(0, SEATS - 1) }),
      ...(this.#chance(0.3) && { layer: 2 }),
      ...(mixed && this.#chance(0.05) && { predicted: true }),
      ...(mixed && this.#chance(0.08) && { parent: this.random.int(id - 3, id + 3) }),
    };
  }

  #change(entity: Entity): Entity {
    if (this.#chance(0.2)) return entity;
    // The entity may get another shape, owner or parent, with or without a teleport.
    if (this.#chance(0.08))
      return { ...this.#entity(), id: entity.id, teleports: this.random.int(0, 1) };
    const { position } = entity.pose;
    const moved = this.#vector((axis) => position[axis] + this.#number(-2, 2));
    return { ...entity, pose: this.#pose(moved) };
  }

  #pose(position: Vec3): Pose {
    if (this.#chance(0.6)) return { position };
    const axis = this.#vector(() => this.random.float() - 0.5);
    const { x, y, z, w } = axisAngle(axis, this.random.float() * 7);
    const scale = this.#chance(0.95) ? 1 : this.#pick([0, 0.7, 0.9996, 1.0004, 1.3]);
    const rotation = { x: x * scale, y: y * scale, z: z * scale, w: this.#spoil(w * scale) };
    return { position, rotation };
  }

  #position(): Vec3 {
    const { lattice, offset = 0 } = this.traits;
    return this.#vector(() => this.#spoil(offset + this.#number(0, lattice ? 9 : 40)));
  }

  #vector(make: (axis: keyof Vec3) => number): Vec3 {
    return { x: make('x'), y: make('y'), z: make('z') };
  }

  #number(min: number, max: number): number {
    if (this.traits.lattice) return this.random.int(min, max);
    return min + this.random.float() * (max - min);
  }

  #spoil(value: number): number {
    return this.traits.extremes && this.#chance(0.004) ? this.#pick(EXTREMES) : value;
  }

  #chance(probability: number): boolean {
    return this.random.float() < probability;
  }

  #pick<T>(items: readonly T[]): T {
    return items[this.random.int(0, items.length - 1)]!;
  }
}

const WORLDS: Record<string, Traits> = {
  'of scattered hitboxes': {},
  'where hits tie': { lattice: true },
  'with riders and predicted entities': { mixed: true },
  'where riders and predicted entities tie': { mixed: true, lattice: true },
  'where entities share ids': { sharedIds: true, mixed: true, lattice: true },
  'with huge, tiny and broken numbers': { extremes: true, lattice: true, mixed: true },
  'so far out that positions are coarse': { offset: 2 ** 52 },
};

describe('an indexed ray', () => {
  it.each(Object.entries(WORLDS))('hits what a scan hits, in a world %s', (_, traits) => {
    let [rays, hits] = [0, 0];
    for (let seed = 0; seed < RUNS; seed++) {
      const maker = new Maker(createRandom(seed), traits);
      const caster = new RayCaster(() => undefined);
      let world: readonly Entity[] = maker.world();
      let hitboxes = Hitboxes.start(0, world);
      for (let tick = 1; tick <= TICKS; tick++) {
        hitboxes = hitboxes.add((world = maker.next(world)), 3);
        caster.startTick();
        for (let seat = 0; seat <= SEATS; seat++) {
          const lag = seat < SEATS ? maker.lag(tick) : undefined;
          const seen = hitboxes.seenWith(lag, seat);
          for (let shot = 0; shot < 25; shot++, rays++) {
            const ray = { ...maker.ray(seen), seat };
            const hit = lag
              ? caster.castWithLag(hitboxes, ray, seat, lag)
              : caster.cast(hitboxes, ray);
            const expected = scan(seen, ray);
            if (!isDeepStrictEqual(hit, expected)) expect(hit, `seed ${seed}`).toEqual(expected);
            if (hit) hits++;
          }
        }
      }
    }
    expect(hits / rays).toBeGreaterThan(0.3);
  });

  it.each([
    ['alone', undefined],
    ['with a predicted moment', 0.75],
  ])('reads only the hitboxes near it, with a lag %s', (_, predicted) => {
    let reads = 0;
    const row = (y: number): Entity[] =>
      Array.from({ length: 2000 }, (_, id) => ({
        id,
        shape: { radius: 1 },
        get pose() {
          reads++;
          return { position: { x: 3 * id, y, z: 0 } };
        },
      }));
    const [before, after] = [row(0), row(1)];
    const hitboxes = Hitboxes.start(0, before).add(after, 1);
    const caster = new RayCaster(() => undefined);
    const shoot = (seat: number) => {
      const ray = { origin: { x: 30 * seat, y: 0, z: -9 }, direction: { x: 0, y: 0, z: 1 }, seat };
      return caster.castWithLag(hitboxes, ray, seat, {
        from: 0,
        to: 1,
        alpha: seat / 64,
        predicted,
      });
    };
    shoot(1);
    caster.startTick();
    reads = 0;
    const hits = Array.from({ length: 63 }, (_, index) => shoot(index + 1)!.entity);
    expect(reads).toBeLessThan(63 * 5);
    expect(hits[31]).toEqual(blendEntities(before, after, 0.5)[320]);
    expect(shoot(32)!.entity).toBe(hits[31]);
  });
});
