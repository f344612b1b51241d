import { hold, withEvents, type Held } from 'tickstream';
import { map, merge, scan } from 'tickstream/rules';
import type { Arena, Events } from './arena';
import type { Shot } from './entities';
import { add, ARENA_RADIUS, distance, polar } from './plane';

const SPEED = 26;
const RANGE = 10;

type Change = { launch: Shot } | { spend: Shot };

/** The shots in flight. Each leaves its ship at its angle, and ends in an enemy, or out of range. */
export function createShots({ world, bus }: Arena): Held<readonly Shot[]> {
  const launch = ({ at, angle }: Events['fire'], id: number): Change => ({
    launch: { id, at, from: at, velocity: polar(angle, SPEED), radius: 0.25 },
  });
  const spend = ({ shot }: Events['hit']): Change => ({ spend: shot });
  const apply = (all: readonly Shot[], change: Change): readonly Shot[] =>
    'launch' in change ? [...all, change.launch] : all.filter(({ id }) => id !== change.spend.id);

  const shots$ = world.ticks({ name: 'shots', after: 'weapons' }).pipe(
    withEvents(merge(bus.on('fire').pipe(map(launch)), bus.on('hit').pipe(map(spend)))),
    scan(
      (shots: readonly Shot[], [{ deltaSeconds }, changes]) =>
        changes
          .reduce(apply, shots)
          .map((shot) => ({ ...shot, at: add(shot.at, shot.velocity, deltaSeconds) }))
          .filter(({ at, from }) => distance(at, from) < RANGE && distance(at) < ARENA_RADIUS),
      [],
    ),
  );
  return hold(shots$, []);
}
