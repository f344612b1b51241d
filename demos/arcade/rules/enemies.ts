import { hold, withEvents, type Held } from 'tickstream';
import { filter, map, merge, mergeMap, scan } from 'tickstream/rules';
import type { Arena, Events } from './arena';
import type { Enemy, Kind, Player, Spawn } from './entities';
import { add, bearing, ORIGIN, polar, steer, touching, TURN, type Point } from './plane';
import { nearestShip } from './player';

/** Drones follow, darts are fast and overshoot, and brutes are tough and break into drones. */
export const KINDS = {
  drone: { radius: 0.55, health: 1, speed: 4, grip: 3, points: 10 },
  dart: { radius: 0.5, health: 1, speed: 10, grip: 0.9, points: 25 },
  brute: { radius: 1.15, health: 7, speed: 2.6, grip: 4, points: 100 },
} satisfies Record<Kind, object>;

export const ARRIVAL = 0.7;
export const arrived = (enemy: Enemy): boolean => enemy.arriving === 0;

/** All the enemies, as one list. Each event becomes a change to it, which the next tick applies. */
export function createEnemies(
  { world, bus }: Arena,
  players: Held<readonly Player[]>,
): Held<readonly Enemy[]> {
  const fragment$ = bus.on('kill').pipe(
    filter(({ kind }) => kind === 'brute'),
    mergeMap(({ at }) =>
      [0, 1, 2].map((i): Spawn => ({ kind: 'drone', at: add(at, polar((i * TURN) / 3, 1)) })),
    ),
  );
  const change$ = merge(
    merge(bus.on('spawn'), fragment$).pipe(map((spawn, id) => ({ spawn, id }))),
    bus.on('hit').pipe(map((hit) => ({ hit }))),
    bus.on('hurt').pipe(map((hurt) => ({ hurt }))),
  );

  const enemies$ = world.ticks({ name: 'enemies', after: 'players' }).pipe(
    withEvents(change$),
    scan(
      (enemies: readonly Enemy[], [{ deltaSeconds }, changes]) =>
        changes
          .reduce(apply, enemies)
          .map((enemy, _, all) =>
            chase(enemy, nearestShip(players.value, enemy), all, deltaSeconds),
          ),
      [],
    ),
  );
  return hold(enemies$, []);
}

/** A change may be saved while it waits for its tick, so it is data and not a function. */
type Change = { spawn: Spawn; id: number } | { hit: Events['hit'] } | { hurt: Player };

function apply(all: readonly Enemy[], change: Change): readonly Enemy[] {
  if ('spawn' in change) return enter(all, change.spawn, change.id);
  return 'hit' in change ? wound(all, change.hit) : scatter(all, change.hurt);
}

function enter(all: readonly Enemy[], { kind, at }: Spawn, id: number): Enemy[] {
  const { radius, health } = KINDS[kind];
  return [...all, { id, kind, at, radius, health, velocity: ORIGIN, arriving: ARRIVAL }];
}

function wound(all: readonly Enemy[], { shot, enemy: { id } }: Events['hit']): Enemy[] {
  const struck = (enemy: Enemy): Enemy => ({
    ...enemy,
    health: enemy.health - 1,
    velocity: add(enemy.velocity, shot.velocity, 0.1),
  });
  return all.map((e) => (e.id === id ? struck(e) : e)).filter(({ health }) => health > 0);
}

/** A lost life throws every enemy back, which gives the player room. */
function scatter(all: readonly Enemy[], { at }: Player): Enemy[] {
  return all.map((enemy) => ({ ...enemy, velocity: polar(bearing(at, enemy.at), 14) }));
}

function chase(enemy: Enemy, target: Point, all: readonly Enemy[], seconds: number): Enemy {
  if (!arrived(enemy)) return { ...enemy, arriving: Math.max(0, enemy.arriving - seconds) };

  const { speed, grip } = KINDS[enemy.kind];
  // It keeps clear of its neighbours, or a pack would merge into one spot.
  const wanted = all
    .filter((other) => other !== enemy && touching(enemy, other))
    .reduce(
      (sum, other) => add(sum, polar(bearing(other.at, enemy.at), speed)),
      polar(bearing(enemy.at, target), speed),
    );
  return steer(enemy, wanted, grip, seconds);
}
