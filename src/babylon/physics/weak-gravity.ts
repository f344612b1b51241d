// Havok tunes two things by the strength of the world's gravity g, whatever a body's gravity
// factor:
//
// - Havok takes g × step off the speed of every impact before it applies restitution, so that a
//   body at rest does not hop. At 60 Hz that is 0.16 m/s.
// - Havok brakes any body that moves at less than about 0.1 m/s, by 0.03 g.
//
// A body at scale 0.1 moves at a tenth of its speed, so it would lose most of its bounce, and one
// that is let go would never fall. While any body is slowed, Havok is therefore given a gravity of
// almost nothing, and every body a gravity factor that makes up for it exactly.
import type { Subscription } from 'rxjs';
import { intercept } from '../../internal/util';
import {
  type BodyId,
  type Havok,
  instancesOf,
  isAwake,
  type Region,
  type Triple,
  type World,
} from '../havok';

/**
 * Gravity is divided by this number, and each body's factor multiplied. A power of two causes no
 * rounding.
 */
const GRAVITY_BOOST = 2 ** 40;

/** Havok tunes a world without gravity as if it had the Earth's. This pull moves nothing. */
const NEARLY_WEIGHTLESS: Triple = [0, -1e-15, 0];

/** Moves the strength of gravity from the world to its bodies. Users' code sees neither change. */
export class WeakGravity {
  readonly #world: World;
  readonly #havok: Havok;
  /** The bodies whose factor in Havok is `GRAVITY_BOOST` times the one that was set. */
  readonly #boosted = new Set<BodyId>();
  #enabled = false;

  constructor(world: World, lifetime: Subscription) {
    const havok = world.plugin._hknp;
    const boosted = this.#boosted;
    this.#world = world;
    this.#havok = havok;

    lifetime.add(() => this.enable(false));
    const restorers = [
      intercept(havok, 'HP_Body_GetGravityFactor', (getFactor, id) => {
        const [result, factor] = getFactor(id);
        return [result, boosted.has(id) ? factor / GRAVITY_BOOST : factor];
      }),
      intercept(havok, 'HP_Body_SetGravityFactor', (setFactor, id, factor) =>
        setFactor(id, boosted.has(id) ? factor * GRAVITY_BOOST : factor),
      ),
      intercept(havok, 'HP_Body_Release', (release, id) => {
        boosted.delete(id);
        return release(id);
      }),
      // Babylon makes regions, and moves bodies between them, just before it steps them.
      intercept(havok, 'HP_World_Step', (step, id, seconds) =>
        this.#enabled ? this.#stepWithWeakGravity(id, () => step(id, seconds)) : step(id, seconds),
      ),
    ];
    for (const restore of restorers) lifetime.add(restore);
  }

  /** Says whether the coming steps need weak gravity. */
  enable(enabled: boolean): void {
    this.#enabled = enabled;
    if (!enabled) for (const id of this.#boosted) this.#setBoosted(id, false);
  }

  #stepWithWeakGravity(worldId: unknown, step: () => void): void {
    const regions = this.#world.plugin._worldRegions;
    const region = regions.find(({ world }) => world === worldId)!;
    if (region === regions[0]) this.#boostBodies();

    const [x, y, z] = region.gravity;
    const weak: Triple = hasGravity(region)
      ? [x / GRAVITY_BOOST, y / GRAVITY_BOOST, z / GRAVITY_BOOST]
      : NEARLY_WEIGHTLESS;
    this.#setGravity(worldId, weak);
    step();
    this.#setGravity(worldId, region.gravity);
  }

  /** Havok ignores a change of gravity that is too small, so each goes by way of a large one. */
  #setGravity(worldId: unknown, gravity: Triple): void {
    this.#havok.HP_World_SetGravity(worldId, [1, 1, 1]);
    this.#havok.HP_World_SetGravity(worldId, gravity);
  }

  #boostBodies(): void {
    for (const body of this.#world.bodies) {
      for (const { hpBodyId: id, worldRegion } of instancesOf(body)) {
        const boosted = this.#boosted.has(id);
        if (boosted === hasGravity(worldRegion)) continue;
        // Setting a factor wakes a body. A sleeper needs no gravity, and gets its boost on waking.
        if (boosted || isAwake(this.#havok, id)) this.#setBoosted(id, !boosted);
      }
    }
  }

  #setBoosted(id: BodyId, boosted: boolean): void {
    const [, factor] = this.#havok.HP_Body_GetGravityFactor(id);
    if (boosted) this.#boosted.add(id);
    else this.#boosted.delete(id);
    this.#havok.HP_Body_SetGravityFactor(id, factor);
  }
}

function hasGravity({ gravity }: Region): boolean {
  return gravity[0] !== 0 || gravity[1] !== 0 || gravity[2] !== 0;
}
