import { hold } from 'tickstream';
import { merge, tap } from 'tickstream/rules';
import { defineSimulation, eventTypes, field, inputLayout } from 'tickstream/sim';
import { createLevel, createShip } from './level';
import { type ArcadeEvent, createState, reportEvents, reportLevel, reportWeapons } from './report';

const input = inputLayout({
  x: field.axis(),
  y: field.axis(),
  fire: field.held(),
  nova: field.pressed(),
});

/**
 * The whole game, for one player or two. Its operators come from 'tickstream/rules', so all that the
 * pipelines hold can be saved: each `scan`, timer, cooldown and hit-stop. That is what a rewind, a
 * saved game and a rollback need.
 */
export const arcade = defineSimulation({
  id: 'arcade',
  version: 1,
  hz: 60,
  seats: 2,
  input,
  events: eventTypes<ArcadeEvent>(),
  create: createState,

  shared: (game) => createLevel(game.timeline('level'), () => game.state.seed),

  rules: (game) =>
    merge(
      reportLevel(game),
      reportEvents(game),
      game.shared.lost$.pipe(
        tap(() => {
          game.state.isLost = true;
          game.shared.world.pause('lost');
        }),
      ),
    ),

  seatRules: (game, seat) => {
    const weapons = createShip(game.shared, seat, hold(game.input$(seat), input.neutral));
    return reportWeapons(game, seat, weapons);
  },
});
