// The whole game, as a Simulation. It knows nothing of loops, pages or networks: whether it is
// played here, replayed, served or rolled back is up to the driver that is given it.
import { fixed, fixedVec3 } from 'tickstream/math';
import { type Context, defineSimulation, type Seat } from 'tickstream/sim';
import { entities } from './bodies';
import { think } from './bot';
import { respawn, shoot } from './combat';
import { SPAWNS } from './map';
import { move } from './movement';
import { type ArenaEvent, FULL_HEALTH, input, type Input, isAlive } from './state';
import { type Player, SEATS, type State } from './state';

export const WINNING_SCORE = 10;

export const arena = defineSimulation<State, Input, ArenaEvent>({
  id: 'arena',
  // Raise it with any change to the rules, and older replays and peers are refused.
  version: 1,
  hz: 60,
  seats: SEATS,
  input,
  create: () => ({ players: SPAWNS.map((_, seat) => createPlayer(seat)), round: 1 }),
  step,
  entities,
});

/** `state` is this tick's own copy, so it is changed in place. */
function step(state: State, seats: readonly Seat<Input>[], context: Context<ArenaEvent>): State {
  const shooters: Player[] = [];
  for (const player of state.players) {
    const { status, input: given } = seats[player.seat]!;
    player.isBot = status === 'empty' || status === 'left';
    if (player.cooldown > 0) player.cooldown--;

    if (isAlive(player)) {
      const action = player.isBot ? think(state, player, context) : given;
      move(player, action);
      if (action.fire && player.cooldown === 0) shooters.push(player);
    } else if (--player.respawnIn === 0) respawn(state, player, context);
  }

  // Shots come last, so that two players can fell each other and a low seat has no advantage.
  for (const player of shooters) shoot(state, player, context);
  endRound(state, context);
  return state;
}

function endRound(state: State, { emit }: Context<ArenaEvent>): void {
  const winners = state.players.filter(({ score }) => score >= WINNING_SCORE);
  if (winners.length === 0) return;
  for (const { seat } of winners)
    emit({ type: 'win', key: `${seat}/${state.round}`, seat, owner: seat });
  for (const player of state.players) player.score = 0;
  state.round++;
}

function createPlayer(seat: number): Player {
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
