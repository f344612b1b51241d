// The whole game, as a Simulation. It knows nothing of loops, pages or networks: whether it is
// played here, replayed, served or rolled back is up to the driver that is given it.
import { type Context, defineSimulation, type Seat } from 'tickstream/sim';
import { entities } from './bodies';
import { createPlayer, fight } from './fight';
import { PILLARS, SPAWNS } from './map';
import { type ArenaEvent, input, type Input, SEATS, type State } from './state';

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
  fight(state, seats, context, PILLARS);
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
