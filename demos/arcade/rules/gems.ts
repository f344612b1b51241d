import { hold, withEvents, type Held } from 'tickstream';
import { map, merge, scan } from 'tickstream/rules';
import type { Arena } from './arena';
import type { Enemy, Gem, Player } from './entities';
import { bearing, distance, ORIGIN, polar, steer, type Point } from './plane';
import { nearestShip } from './player';

const MAGNET_RANGE = 3.2;

type Change = { drop: Enemy } | { collect: Gem };

/** Each kill leaves a gem for a while: the reason to fly towards the enemy. */
export function createGems(
  { world, bus }: Arena,
  players: Held<readonly Player[]>,
): Held<readonly Gem[]> {
  const drop$ = bus.on('kill').pipe(map((drop) => ({ drop })));
  const collect$ = bus.on('pickup').pipe(map((collect) => ({ collect })));

  const gems$ = world.ticks({ name: 'gems', after: 'players' }).pipe(
    withEvents(merge(drop$, collect$)),
    scan(
      (gems: readonly Gem[], [{ deltaSeconds }, changes]) =>
        changes
          .reduce(apply, gems)
          .map((gem) => drift(gem, nearestShip(players.value, gem), deltaSeconds))
          .filter(({ life }) => life > 0),
      [],
    ),
  );
  return hold(gems$, []);
}

function apply(all: readonly Gem[], change: Change): readonly Gem[] {
  if ('collect' in change) return all.filter(({ id }) => id !== change.collect.id);
  const { id, at, velocity } = change.drop;
  return [...all, { id, at, velocity, radius: 0.4, life: 6 }];
}

function drift(gem: Gem, ship: Point, seconds: number): Gem {
  const pull = distance(gem.at, ship) < MAGNET_RANGE ? polar(bearing(gem.at, ship), 16) : ORIGIN;
  return steer({ ...gem, life: gem.life - seconds }, pull, 7, seconds);
}
