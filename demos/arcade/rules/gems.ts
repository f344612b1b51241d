import { map, merge, scan } from 'rxjs';
import { hold, withEvents, type Held } from 'tickstream';
import type { Arena } from './arena';
import type { Gem, Player } from './entities';
import { bearing, distance, ORIGIN, polar, steer, type Body, type Point } from './plane';

const MAGNET_RANGE = 3.2;

type Change = (gems: readonly Gem[]) => readonly Gem[];

/** Each kill leaves a gem for a while: the reason to fly towards the enemy. */
export function createGems({ world, bus }: Arena, player: Held<Player>): Held<readonly Gem[]> {
  const drop = ({ id, at, velocity }: Body & { id: number }): Change => {
    return (all) => [...all, { id, at, velocity, radius: 0.4, life: 6 }];
  };
  const collect = (gem: Gem): Change => {
    return (all) => all.filter(({ id }) => id !== gem.id);
  };

  const gems$ = world.ticks({ name: 'gems', after: 'player' }).pipe(
    withEvents(merge(bus.on('kill').pipe(map(drop)), bus.on('pickup').pipe(map(collect)))),
    scan(
      (gems: readonly Gem[], [{ deltaSeconds }, changes]) =>
        changes
          .reduce((all, change) => change(all), gems)
          .map((gem) => drift(gem, player.value.at, deltaSeconds))
          .filter(({ life }) => life > 0),
      [],
    ),
  );
  return hold(gems$, []);
}

function drift(gem: Gem, ship: Point, seconds: number): Gem {
  const pull = distance(gem.at, ship) < MAGNET_RANGE ? polar(bearing(gem.at, ship), 16) : ORIGIN;
  return steer({ ...gem, life: gem.life - seconds }, pull, 7, seconds);
}
