import type { Observable } from 'rxjs';
import { createRunner, defineSimulation, field, inputLayout } from 'tickstream/sim';
import type { Game } from '../../src/sim/definition/game';

const createState = () => ({ log: [] as unknown[], enemies: [{ id: 1 }], score: 0 });
export type TestGame = Game<ReturnType<typeof createState>, { fire: boolean }>;

export interface TestRules {
  rules?: (game: TestGame) => Observable<unknown> | void;
  seatRules?: (game: TestGame, seat: number) => Observable<unknown> | void;
  shared?: (game: TestGame) => unknown;
}

/** Starts a match of two seats and 10 ms ticks. */
export function startRules(given: TestRules | TestRules['rules']) {
  const runner = createRunner(
    defineSimulation({
      id: 'test',
      version: 1,
      hz: 100,
      seats: 2,
      input: inputLayout({ fire: field.held() }),
      create: createState,
      ...(typeof given === 'function' ? { rules: given } : given),
    }),
  );
  /** Rebuilds the rules. The step in between keeps the runner from skipping the load. */
  const reload = () => {
    const snapshot = runner.save();
    runner.step();
    runner.load(snapshot);
  };
  /** Runs ticks with a rebuild before each, and returns the state's log. */
  const play = (ticks: number, ...seats: boolean[]) => {
    for (let i = 0; i < ticks; i++) {
      reload();
      runner.step(seats.map((isSeated) => (isSeated ? { fire: true } : undefined)));
    }
    return runner.state.log;
  };
  return { runner, reload, play };
}
