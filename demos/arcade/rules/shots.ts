import { map, merge, scan, type Observable } from 'rxjs';
import { hold, withEvents, type Held } from 'tickstream';
import type { Arena } from './arena';
import type { Player, Shot } from './entities';
import { add, ARENA_RADIUS, distance, polar } from './plane';

const SPEED = 26;
const RANGE = 10;

type Change = (shots: readonly Shot[]) => readonly Shot[];

/** The shots in flight. Each leaves the ship at its angle, and ends in an enemy, or out of range. */
export function createShots(
  { world, bus }: Arena,
  player: Held<Player>,
  angle$: Observable<number>,
): Held<readonly Shot[]> {
  const launch = (angle: number, id: number): Change => {
    const { at } = player.value;
    const shot = { id, at, from: at, velocity: polar(angle, SPEED), radius: 0.25 };
    return (all) => [...all, shot];
  };
  const spend = ({ shot }: { shot: Shot }): Change => {
    return (all) => all.filter(({ id }) => id !== shot.id);
  };

  const shots$ = world.ticks({ name: 'shots', after: 'weapons' }).pipe(
    withEvents(merge(angle$.pipe(map(launch)), bus.on('hit').pipe(map(spend)))),
    scan(
      (shots: readonly Shot[], [{ deltaSeconds }, changes]) =>
        changes
          .reduce((all, change) => change(all), shots)
          .map((shot) => ({ ...shot, at: add(shot.at, shot.velocity, deltaSeconds) }))
          .filter(({ at, from }) => distance(at, from) < RANGE && distance(at) < ARENA_RADIUS),
      [],
    ),
  );
  return hold(shots$, []);
}
