import { fail, requireKnownOptions, requireOneOf, requireWhole } from '../../internal/validate';
import { requireSettings } from '../commands';
import {
  type GameEvent,
  type GameTypes,
  type GivenTo,
  requireSimulation,
  type Simulation,
  type ValidatedSimulation,
} from '../definition';
import type { TickInput } from '../input';
import { type Replay, ReplayData, requireReplay } from '../replay';
import { CALL, type Script } from './checked-runner';
import { playAsClients } from './client-pass';
import { type Examples, findUntried, withCommands, withDrops, withProfiles } from './examples';
import { type GlobalCall, GlobalsSandbox } from './globals-sandbox';
import { findSwappedIds } from './id-checks';
import { diagnoseThrow, recordIdlePass } from './idle-pass';
import { randomInputs, recordedInputs, scriptedInputs } from './inputs';
import { checkCreate, playInPlace, playStraight, playWithRollbacks } from './passes';
import { sandboxGame } from './sandbox-game';
import { type SyncWarning, unusedRandomFault } from './sync-error';

export interface SyncTestOptions<Input, Types extends GameTypes = GameTypes> {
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
   * join, or lose the connection and return. A replay brings its settings, profiles and commands.
   */
  inputs?: ((tick: number, seat: number) => Input | undefined) | Replay;
  /** The match's settings, for `create`. */
  settings?: Types['givenSettings'];
  /** The profiles that players join with. Without examples, no player has one. */
  profiles?: Examples<Types['givenProfile'] | undefined>;
  /**
   * The data of the commands to send, by type. Players send them at random ticks. The server sends
   * those that are `serverOnly`, for which the seat is null.
   */
  commands?: {
    readonly [Type in keyof Types['commands']]?: Examples<
      GivenTo<Types['commands'][Type]>,
      number | null
    >;
  };
  /**
   * Whether to play as a server's clients would too, and to warn of entity ids that would swap
   * places there; true by default.
   */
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

/** The options for what a replay has of its own. */
const RECORDED_OPTIONS = ['settings', 'profiles', 'commands'] as const;
const OPTIONS = [
  'ticks',
  'seed',
  'rollbackTicks',
  'inputs',
  ...RECORDED_OPTIONS,
  'online',
] as const;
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
 * error from the rules is rethrown. Last, the test steps each seat's view as a client would.
 *
 * @example
 * const { warnings } = syncTest(race, { ticks: 1000, commands: { say: ['hello', ''] } });
 * expect(warnings).toEqual([]);
 */
export function syncTest<
  State,
  Input,
  Event extends GameEvent,
  Types extends GameTypes = GameTypes,
>(
  game: Simulation<State, Input, Event, unknown, unknown, Types>,
  options: SyncTestOptions<NoInfer<Input>, NoInfer<Types>> = {},
): SyncReport {
  const validated = requireSimulation(CALL, game);
  requireKnownOptions(CALL, options, OPTIONS);
  const { rollbackTicks = 8, online = true } = options;
  requireWhole(CALL, 'rollbackTicks', rollbackTicks, 1);
  requireOneOf(CALL, 'online', online, [true, false]);
  const script = readScript(validated, options);

  const sandbox = new GlobalsSandbox();
  const setup = { ...script, game: sandboxGame(validated, sandbox), sandbox, rollbackTicks };
  const { checksum } = sandbox.runInstalled(() => {
    const digests: number[] = [];
    const checksums: number[] = [];
    checkCreate(setup);
    const idlePass = recordIdlePass(setup);
    try {
      const last = playWithRollbacks(setup, (result) => {
        digests.push(result.digest);
        checksums.push(result.checksum);
      });
      playStraight(setup, digests, idlePass);
      playInPlace(setup, checksums);
      return last;
    } catch (error) {
      throw diagnoseThrow(setup, idlePass, error) ?? error;
    }
  });

  const randomCall = sandbox.impureCalls.get('Math.random');
  if (randomCall) throw unusedRandomFault(randomCall);
  const warnings = [
    ...(online ? playAsClients(validated, script) : []),
    ...findUntried(validated, script.inputs),
    ...toWarnings(sandbox.inexactCalls, INEXACT_ADVICE),
    ...toWarnings(sandbox.impureCalls, CLOCK_ADVICE),
  ];
  const swap = online && findSwappedIds(validated, script);
  if (swap) warnings.push(swap);
  return {
    ticks: script.inputs.length,
    checksum,
    warnings: warnings.sort((a, b) => a.tick - b.tick),
  };
}

function readScript(game: ValidatedSimulation, options: SyncTestOptions<unknown>): Script {
  const { inputs, profiles, commands } = options;
  const replay = inputs instanceof ReplayData ? requireReplay(CALL, inputs, game) : undefined;
  const { ticks = replay?.ticks ?? 600, seed = replay?.seed ?? 0 } = options;
  requireWhole(CALL, 'ticks', ticks, 1);
  requireWhole(CALL, 'seed', seed, 0);

  if (replay) {
    if (ticks > replay.ticks) fail(CALL, 'ticks', `at most the replay's ${replay.ticks}`, ticks);
    if (seed !== replay.seed) fail(CALL, 'seed', `left out, or the replay's ${replay.seed}`, seed);
    const given = RECORDED_OPTIONS.find((name) => options[name] !== undefined);
    if (given) fail(CALL, given, 'left out, since a replay brings its own', options[given]);
    return { seed, settings: replay.header.settings, inputs: recordedInputs(replay, ticks) };
  }
  if (inputs !== undefined && typeof inputs !== 'function')
    fail(CALL, 'inputs', 'a function or a replay', inputs);
  const settings = requireSettings(CALL, game, options.settings);
  let played: readonly TickInput[] = inputs
    ? scriptedInputs(game, inputs, ticks)
    : withDrops(randomInputs(game, seed, ticks), seed);
  if (profiles !== undefined) played = withProfiles(game, played, seed, profiles);
  if (commands !== undefined) played = withCommands(game, played, seed, commands);
  return { seed, settings, inputs: played };
}

function toWarnings(calls: ReadonlyMap<string, GlobalCall>, advice: string): SyncWarning[] {
  return Array.from(calls.values(), ({ name, hook, tick }) => ({
    name,
    tick,
    message: `${hook} calls ${name}, first at tick ${tick}. ${advice}`,
  }));
}
