import { requireKnownOptions } from '../../internal/validate';
import { requireSettings } from '../commands';
import { type GameEvent, type GameTypes, requireSimulation, type Simulation } from '../definition';
import type { Runner } from './runner';
import { SimulationRunner } from './simulation-runner';

export interface RunnerOptions<Types extends GameTypes = GameTypes> {
  /** The seed for `create` and the random generator: a whole number from 0 up; 0 by default. */
  seed?: number;
  /** The settings for `create`. */
  settings?: Types['givenSettings'];
}

/**
 * Starts a game at tick 0, to be stepped by hand.
 *
 * @example
 * const runner = createRunner(race, { seed: 7 });
 * const start = runner.save();
 * runner.step([{ run: true }]);
 * runner.load(start);
 */
export function createRunner<
  State,
  Input,
  Event extends GameEvent,
  Types extends GameTypes = GameTypes,
>(
  game: Simulation<State, Input, Event, unknown, unknown, Types>,
  options: RunnerOptions<NoInfer<Types>> = {},
): Runner<State, Input, Event, Types> {
  requireKnownOptions('createRunner', options, ['seed', 'settings']);
  const { seed = 0 } = options;
  const validated = requireSimulation('createRunner', game);
  const settings = requireSettings('createRunner', validated, options.settings);
  const runner = new SimulationRunner('createRunner', validated, seed, true, settings);
  return runner as Runner<State, Input, Event, Types>;
}
