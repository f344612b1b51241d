import { hold, publishTo, withEvents, type Held } from 'tickstream';
import { filter, map, scan } from 'tickstream/rules';
import type { Arena } from './arena';
import type { Input, Player } from './entities';
import { distance, ORIGIN, scale, steer, type Body, type Point } from './plane';

export const START: Player = {
  seat: 0,
  at: ORIGIN,
  velocity: ORIGIN,
  radius: 0.45,
  lives: 3,
  shield: 0,
};
/** Firing costs speed, so the player has to choose between fighting and running. */
const SPEED = { running: 10, firing: 6 };
const GRIP = 9;
const SHIELD = 1.5;

/** The ship: it flies where the stick points, and loses a life for each 'hurt'. */
export function createPlayer(
  { world, bus }: Arena,
  seat: number,
  input: Held<Input>,
): Held<Player> {
  const start = { ...START, seat, at: { x: 2 * seat, y: 0 } };
  const player$ = world.ticks({ name: 'player', order: seat }).pipe(
    withEvents(bus.on('hurt').pipe(filter((hurt) => hurt.seat === seat))),
    scan((player, [{ deltaSeconds }, hurts]) => {
      const { fire, ...stick } = input.value;
      const move = scale(stick, 1 / Math.max(1, distance(stick)));
      const lives = player.lives - hurts.length;
      const speed = lives === 0 ? 0 : fire ? SPEED.firing : SPEED.running;
      const shield = hurts.length > 0 ? SHIELD : Math.max(0, player.shield - deltaSeconds);
      return steer({ ...player, lives, shield }, scale(move, speed), GRIP, deltaSeconds);
    }, start),
    publishTo(bus, 'moved'),
  );
  return hold(player$, start);
}

/** The ships that have moved in this tick, which are those of the players who are seated. */
export function gatherPlayers({ world, bus }: Arena): Held<readonly Player[]> {
  const players$ = world.ticks({ name: 'players', after: 'player' }).pipe(
    withEvents(bus.on('moved')),
    map(([, players]) => players),
  );
  return hold(players$, []);
}

/** Where the nearest ship with a life left is, or without one the middle of the arena. */
export function nearestShip(players: readonly Player[], { at }: Body): Point {
  const places = players.filter(({ lives }) => lives > 0).map((player) => player.at);
  return places.sort((a, b) => distance(a, at) - distance(b, at))[0] ?? ORIGIN;
}
