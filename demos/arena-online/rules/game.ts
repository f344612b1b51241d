// A whole match, from its lobby to its winner. The fight itself is the arena's.
import type { Client } from 'tickstream/net';
import { defineSimulation, eventTypes, type GameTypes, type Seat } from 'tickstream/sim';
import { blocksOf, bodyOf } from '../../arena/rules/bodies';
import { createPlayer, fight } from '../../arena/rules/fight';
import { SPAWNS } from '../../arena/rules/map';
import { type ArenaEvent, input, type Input, isAlive, SEATS } from '../../arena/rules/state';
import { createBall, entityOf, roll } from './ball';
import { obey, type OnlineContext } from './commands';
import { checkReady, isInLobby, updateMembers } from './lobby';
import { MAPS } from './maps';
import { commands, profile, settings } from './parsers';
import { HZ, type State } from './state';

/** A fallen player waits this long, and so does the result, which leaves time for a kill-cam. */
const KILL_CAM_TICKS = 3.5 * HZ;

/** The game on a client. */
export type OnlineMatch = Client<State, Input, ArenaEvent, unknown, GameTypes<typeof commands>>;

export const game = defineSimulation({
  id: 'arena-online',
  version: 1,
  hz: HZ,
  seats: SEATS,
  input,
  events: eventTypes<ArenaEvent>(),
  settings,
  profile,
  commands,
  create: (_seed, { kills }): State => ({
    phase: 'lobby',
    ticksLeft: 0,
    round: 1,
    killsToWin: kills,
    map: 'pillars',
    members: SPAWNS.map(() => null),
    players: SPAWNS.map((_, seat) => createPlayer(seat)),
    chat: [],
    ball: createBall(),
  }),
  step(state, seats, context) {
    updateMembers(state, seats);
    for (const command of context.commands) obey(state, command, context);

    if (isInLobby(state)) checkReady(state);
    else if (state.phase === 'fight') play(state, seats, context);
    else if (state.ticksLeft > 0) state.ticksLeft--;
    return state;
  },
  entities: ({ map, players, ball }) => [
    ...blocksOf(MAPS[map]),
    ...players.filter(isAlive).map(bodyOf),
    entityOf(ball),
  ],
});

function play(state: State, seats: readonly Seat<Input>[], context: OnlineContext): void {
  const living = state.players.filter(isAlive);
  fight(state, seats, context, MAPS[state.map]);
  roll(state.ball, state.players, MAPS[state.map]);
  for (const player of living) if (!isAlive(player)) player.respawnIn = KILL_CAM_TICKS;

  // A client may predict a last kill that never happens, so only the server calls the winner.
  if (context.isAuthority && state.players.some(({ score }) => score >= state.killsToWin)) {
    state.phase = 'over';
    state.ticksLeft = KILL_CAM_TICKS;
  }
}
