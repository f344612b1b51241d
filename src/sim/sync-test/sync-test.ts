import { fail, requireKnownOptions, requireOneOf, requireWhole } from '../../internal/validate';
import {
  type GameEvent,
  requireSimulation,
  type Simulation,
  type ValidatedSimulation,
} from '../definition';
import type { TickInput } from '../input';
import { type Replay, ReplayData, requireReplay } from '../replay';
import { CALL } from './checked-runner';
import { type Sighting, Watch } from './globals-sandbox';
import { findSwappedIds } from './id-checks';
import { faultBehind, recordRest } from './idle-pass';
import { randomInputs, recordedInputs, scriptedInputs } from './inputs';
import { checkCreate, playStraight, playWithRollbacks } from './passes';
import { watchGame } from './sandbox-game';
import { idleRandomFault, type SyncWarning } from './sync-error';

export interface SyncTestOptions<Input> {
  /** How many ticks to play; 600 by default, or all of a replay. */
  ticks?: number;
  /** For `create`, the generator and the random players; 0 by default, or a replay's own. */
  seed?: number;
  /** How many ticks are run again after every tick; 8 by default. */
  rollbackTicks?: number;
  /**
   * A seat's input in a tick, or `undefined` if it is empty; or a replay. By default, players hold
   * random inputs for a few ticks each, and now and then leave and join.
   */
  inputs?: ((tick: number, seat: number) => Input | undefined) | Replay;
  /** Whether to warn of entity ids that would swap places under prediction; true by default. */
  online?: boolean;
}

/** What a test that passed saw. */
export interface SyncReport {
  readonly ticks: number;
  /** After the last tick, as a runner gives it. */
  readonly checksum: number;
  /** One for each name, in order of tick. */
  readonly warnings: readonly SyncWarning[];
}

const OPTIONS = ['ticks', 'seed', 'rollbackTicks', 'inputs', 'online'] as const;
const INEXACT = 'Engines disagree on its last bits: use fixed point, or arithmetic and Math.sqrt';
const CLOCK = 'No field was seen to depend on it, and none may';

/**
 * Plays a game with a forced rollback after every tick, and throws a `SyncError` with the tick and
 * the field unless each tick comes out the same every time. It catches `Math.random`, the clocks,
 * NaN, state that no snapshot holds and snapshots that change. What the rules throw is passed on.
 *
 * @example
 * const { warnings } = syncTest(race, { ticks: 1000 });
 * expect(warnings).toEqual([]);
 */
export function syncTest<State, Input, Event extends GameEvent>(
  game: Simulation<State, Input, Event>,
  options: SyncTestOptions<NoInfer<Input>> = {},
): SyncReport {
  const checked = requireSimulation(CALL, game);
  requireKnownOptions(CALL, options, OPTIONS);
  const { rollbackTicks: depth = 8, online = true } = options;
  requireWhole(CALL, 'rollbackTicks', depth, 1);
  requireOneOf(CALL, 'online', online, [true, false]);
  const { seed, inputs } = readInputs(checked, options);

  const watch = new Watch();
  const trial = { game: watchGame(checked, watch), watch, seed, inputs, depth };
  const { checksum } = watch.over(() => {
    const digests: number[] = [];
    checkCreate(trial);
    const rest = recordRest(trial);
    try {
      const last = playWithRollbacks(trial, ({ digest }) => digests.push(digest));
      playStraight(trial, digests, rest);
      return last;
    } catch (error) {
      throw faultBehind(trial, rest, error) ?? error;
    }
  });

  const roll = watch.impure.get('Math.random');
  if (roll) throw idleRandomFault(roll);
  const warnings = [...warn(watch.inexact, INEXACT), ...warn(watch.impure, CLOCK)];
  const swap = online && findSwappedIds(checked, seed, inputs);
  if (swap) warnings.push(swap);
  return { ticks: inputs.length, checksum, warnings: warnings.sort((a, b) => a.tick - b.tick) };
}

function readInputs<State, Input, Event extends GameEvent>(
  game: ValidatedSimulation<State, Input, Event>,
  options: SyncTestOptions<Input>,
): { seed: number; inputs: TickInput[] } {
  const { inputs } = options;
  const replay = inputs instanceof ReplayData ? requireReplay(CALL, inputs, game) : undefined;
  const { ticks = replay?.ticks ?? 600, seed = replay?.seed ?? 0 } = options;
  requireWhole(CALL, 'ticks', ticks, 1);
  requireWhole(CALL, 'seed', seed, 0);

  if (replay) {
    if (ticks > replay.ticks) fail(CALL, 'ticks', `at most the replay's ${replay.ticks}`, ticks);
    if (seed !== replay.seed) fail(CALL, 'seed', `left out, or the replay's ${replay.seed}`, seed);
    return { seed, inputs: recordedInputs(replay, ticks) };
  }
  if (inputs === undefined) return { seed, inputs: randomInputs(game, seed, ticks) };
  if (typeof inputs !== 'function') fail(CALL, 'inputs', 'a function or a replay', inputs);
  return { seed, inputs: scriptedInputs(CALL, game, inputs, ticks) };
}

function warn(sightings: ReadonlyMap<string, Sighting>, advice: string): SyncWarning[] {
  return Array.from(sightings.values(), ({ name, hook, tick }) => ({
    name,
    tick,
    message: `${hook} calls ${name}, first at tick ${tick}. ${advice}`,
  }));
}
