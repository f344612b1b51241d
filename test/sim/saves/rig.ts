import { Subject } from 'rxjs';
import * as R from 'tickstream/rules';
import { defineSimulation, type GameEvent, simulate, type Simulation } from 'tickstream/sim';
import { onTestFinished } from 'vitest';
import { record, startLoop } from '../../support/loops';
import { input } from '../games';

/** A jump starts a dash of 150 ms, and a script counts waves. Both outlast many ticks. */
export const duel = defineSimulation({
  id: 'duel',
  version: 1,
  hz: 100,
  seats: 2,
  input,
  create: () => ({ x: [0, 0], waves: 0, rolls: [] as number[], leaves: 0, range: 0 }),
  rules: (game) =>
    game.ticks({ name: 'waves' }).pipe(
      R.bufferCount(7),
      R.scan((count) => count + 1, 0),
      R.delay(25, game.scheduler),
      R.tap((count) => {
        const ray = { origin: { x: -5, y: 0, z: 0 }, direction: { x: 1, y: 0, z: 0 } };
        game.state.range = game.raycast(ray)?.distance ?? 0;
        game.state.waves = count;
        game.state.rolls.push(game.random.int(0, 99));
        game.emit({ type: 'wave', key: count });
      }),
    ),
  seatRules: (game, seat) =>
    game.input$(seat).pipe(
      R.filter(({ jump }) => jump),
      R.exhaustMap(() => game.tick$.pipe(R.takeUntil(R.timer(150, game.scheduler)))),
      R.tap(() => game.state.x[seat]!++),
      R.finalize(() => game.state.leaves++),
    ),
  entities: ({ x }) =>
    x.map((place, id) => ({
      id,
      pose: { position: { x: place, y: 0, z: 0 } },
      shape: { radius: 1 },
    })),
});

/** A running match on a loop of its own, with a player for seat 0 who has given no input yet. */
export function startMatch<State, Input, Event extends GameEvent>(
  game: Simulation<State, Input, Event>,
  options: { seed?: number; record?: boolean; historyTicks?: number } = {},
) {
  const { loop, tick } = startLoop({ hz: game.hz });
  onTestFinished(() => loop.dispose());
  const match = simulate(game, { loop, ...options });
  const input$ = new Subject<Input>();
  const states = record(input$.pipe(match.run));
  return {
    loop,
    match,
    states,
    tick,
    latest: () => states.values.at(-1)!,
    /** Runs `count` ticks. The input is a function of the match's tick, so that two matches agree. */
    play: (count: number, inputAt: (tick: number) => Input) => {
      for (let i = 0; i < count; i++) {
        input$.next(inputAt((states.values.at(-1)?.tick ?? 0) + 1));
        tick();
      }
    },
  };
}

export const busy = (tick: number) => ({ run: tick % 13 === 0, jump: tick % 9 === 2 });
