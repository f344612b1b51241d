import { fixed, fixedVec3 } from 'tickstream/math';
import type { Context, Seat } from 'tickstream/sim';
import { think } from './bot';
import { respawn, shoot } from './combat';
import { type ArenaMap, SPAWNS } from './map';
import { move } from './movement';
import {
  type ArenaEvent,
  FULL_HEALTH,
  type Input,
  isAlive,
  type Player,
  type State,
} from './state';

/** One tick of the fight: everybody moves, shoots or waits to come back. Bots fill the free seats. */
export function fight(
  state: State,
  seats: readonly Seat<Input>[],
  context: Context<ArenaEvent>,
  map: ArenaMap,
): void {
  const shooters: Player[] = [];
  for (const player of state.players) {
    const { status, input: given } = seats[player.seat]!;
    player.isBot = status === 'empty' || status === 'left';
    if (player.cooldown > 0) player.cooldown--;

    if (isAlive(player)) {
      const action = player.isBot ? think(state, player, context, map) : given;
      move(player, action, map);
      if (action.fire && player.cooldown === 0) shooters.push(player);
    } else if (--player.respawnIn === 0) respawn(state, player, context);
  }

  // Shots come last, so that two players can fell each other and a low seat has no advantage.
  for (const player of shooters) shoot(state, player, context);
}

export function createPlayer(seat: number): Player {
  const position = SPAWNS[seat]!;
  return {
    seat,
    isBot: true,
    position,
    velocity: fixedVec3.ZERO,
    aim: fixed.atan2(fixed.neg(position.z), fixed.neg(position.x)),
    health: FULL_HEALTH,
    respawnIn: 0,
    cooldown: 0,
    score: 0,
    shots: 0,
    deaths: 0,
    plan: { ticksLeft: 0, goal: position, error: fixed.ZERO },
  };
}
