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
import { type GlobalCall, GlobalsSandbox } from './globals-sandbox';
import { findSwappedIds } from './id-checks';
import { diagnoseThrow, recordIdlePass } from './idle-pass';
import { randomInputs, recordedInputs, scriptedInputs } from './inputs';
import { checkCreate, playStraight, playWithRollbacks } from './passes';
import { sandboxGame } from './sandbox-game';
import { type SyncWarning, unusedRandomFault } from './sync-error';

export interface SyncTestOptions<Input> {
  /** How many ticks to play; 600 by default, or all of a replay. */
  ticks?: number;
  /**
   * The seed for `create`, the random generator and the random players; 0 by default, or a replay's
   * own seed.
   */
  seed?: number;
  /** How many ticks are run again after every tick; 8 by default. */
  rollbackTicks?: number;
  /**
   * A replay, or a function that gives a seat's input in a tick, with `undefined` for an empty
   * seat. By default, players hold random inputs for a few ticks each, and now and then leave and
   * join.
   */
  inputs?: ((tick: number, seat: number) => Input | undefined) | Replay;
  /** Whether to warn of entity ids that would swap places under prediction; true by default. */
  online?: boolean;
}

/** The result of a {@link syncTest} that passed. */
export interface SyncReport {
  readonly ticks: number;
  /** The checksum after the last tick, as `runner.checksum()` gives it. */
  readonly checksum: number;
  /** At most one warning for each `name`, in order of tick. */
  readonly warnings: readonly SyncWarning[];
}

const OPTIONS = ['ticks', 'seed', 'rollbackTicks', 'inputs', 'online'] as const;
const INEXACT_ADVICE =
  'Engines disagree on its last bits: use sin, cos, tan, atan2, exp, log, pow, hypot or ' +
  'rotationAround from tickstream/math';
const CLOCK_ADVICE = 'No field was seen to depend on it, and none may';

/**
 * Plays a game with a forced rollback after every tick. Throws a `SyncError` with the tick and the
 * field unless each tick comes out the same every time.
 *
 * The test catches `Math.random`, the clocks, NaN, state that no snapshot holds, and snapshots that
 * change. Each rollback builds the pipelines anew, so an operator from `rxjs` loses its state. An
 * error from the rules is rethrown.
 *
 * @example
 * const { warnings } = syncTest(race, { ticks: 1000 });
 * expect(warnings).toEqual([]);
 */
export function syncTest<State, Input, Event extends GameEvent>(
  game: Simulation<State, Input, Event>,
  options: SyncTestOptions<NoInfer<Input>> = {},
): SyncReport {
  const validated = requireSimulation(CALL, game);
  requireKnownOptions(CALL, options, OPTIONS);
  const { rollbackTicks = 8, online = true } = options;
  requireWhole(CALL, 'rollbackTicks', rollbackTicks, 1);
  requireOneOf(CALL, 'online', online, [true, false]);
  const { seed, inputs } = readInputs(validated, options);

  const sandbox = new GlobalsSandbox();
  const setup = { game: sandboxGame(validated, sandbox), sandbox, seed, inputs, rollbackTicks };
  const { checksum } = sandbox.runInstalled(() => {
    const digests: number[] = [];
    checkCreate(setup);
    const idlePass = recordIdlePass(setup);
    try {
      const last = playWithRollbacks(setup, ({ digest }) => digests.push(digest));
      playStraight(setup, digests, idlePass);
      return last;
    } catch (error) {
      throw diagnoseThrow(setup, idlePass, error) ?? error;
    }
  });

  const randomCall = sandbox.impureCalls.get('Math.random');
  if (randomCall) throw unusedRandomFault(randomCall);
  const warnings = [
    ...toWarnings(sandbox.inexactCalls, INEXACT_ADVICE),
    ...toWarnings(sandbox.impureCalls, CLOCK_ADVICE),
  ];
  const swap = online && findSwappedIds(validated, seed, inputs);
  if (swap) warnings.push(swap);
  return { ticks: inputs.length, checksum, warnings: warnings.sort((a, b) => a.tick - b.tick) };
}

function readInputs(
  game: ValidatedSimulation,
  options: SyncTestOptions<unknown>,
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
  return { seed, inputs: scriptedInputs(game, inputs, ticks) };
}

function toWarnings(calls: ReadonlyMap<string, GlobalCall>, advice: string): SyncWarning[] {
  return Array.from(calls.values(), ({ name, hook, tick }) => ({
    name,
    tick,
    message: `${hook} calls ${name}, first at tick ${tick}. ${advice}`,
  }));
}
