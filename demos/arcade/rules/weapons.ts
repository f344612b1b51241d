import type { Observable } from 'rxjs';
import { createCooldown, publishTo, type Cooldown, type Held } from 'tickstream';
import { filter, map, merge, mergeMap } from 'tickstream/rules';
import type { Arena } from './arena';
import { arrived } from './enemies';
import type { Enemy, Input, Player } from './entities';
import { bearing, distance, ORIGIN, TURN } from './plane';
import type { Score } from './score';

export interface Weapons {
  readonly gun: Cooldown;
  readonly nova: Cooldown;
  /** The direction of each shot, as it is fired. */
  readonly angle$: Observable<number>;
}

export const RELOAD = { gun: 200, nova: 7000 };
const RING = Array.from({ length: 36 }, (_, i) => (i * TURN) / 36);

/** A gun that aims itself and widens with the multiplier, and a nova that fires all around. */
export function createWeapons(
  { world, bus }: Arena,
  seat: number,
  input: Held<Input>,
  player: Held<Player>,
  enemies: Held<readonly Enemy[]>,
  score: Held<Score>,
): Weapons {
  const gun = createCooldown(world, RELOAD.gun);
  const nova = createCooldown(world, RELOAD.nova);
  // Shots are numbered as they are fired, so each seat's gun and nova have a turn of their own.
  const trigger = (name: 'fire' | 'nova', turn: number): Observable<Player> =>
    world.ticks({ name: 'weapons', after: 'enemies', order: 2 * seat + turn }).pipe(
      filter(() => input.value[name]),
      map(() => player.value),
      filter(({ lives }) => lives > 0),
    );

  const volley$ = trigger('fire', 0).pipe(
    gun.gate,
    map((ship) => spread(score.value).map((offset) => aim(ship, enemies.value) + offset)),
  );
  const ring$ = trigger('nova', 1).pipe(
    nova.gate,
    publishTo(bus, 'nova'),
    map(() => RING),
  );
  return { gun, nova, angle$: merge(volley$, ring$).pipe(mergeMap((angles) => angles)) };
}

/** At the nearest enemy, or without one straight ahead. */
function aim({ at, velocity }: Player, enemies: readonly Enemy[]): number {
  const [nearest] = enemies.filter(arrived).sort((a, b) => distance(a.at, at) - distance(b.at, at));
  if (nearest) return bearing(at, nearest.at);
  return distance(velocity) > 0 ? bearing(ORIGIN, velocity) : TURN / 4;
}

function spread({ multiplier }: Score): number[] {
  return multiplier >= 6 ? [-0.16, 0, 0.16] : multiplier >= 3 ? [-0.05, 0.05] : [0];
}
