import { hasLag } from '../input';
import { hasRules } from '../rules';
import { findDifference, SimulationRunner } from '../runner';
import {
  CALL,
  CheckedRunner,
  compareResults,
  type SyncTestSetup,
  type TickResult,
} from './checked-runner';
import { IMPURE_NAMES, PIPELINE } from './globals-sandbox';
import { type IdlePass, repeatIdlePass } from './idle-pass';
import {
  type Conflict,
  type GameStorage,
  identityFault,
  impureFault,
  outsideFault,
  SyncError,
} from './sync-error';

/** Creates the game twice, the second time with `Math.random` and the clocks skewed. */
export function checkCreate(setup: SyncTestSetup): void {
  const create = (): TickResult => CheckedRunner.with(setup, (_, start) => start);
  const expected = create();
  const conflict = repeat(setup, IMPURE_NAMES, expected, create);
  if (conflict)
    throw diagnoseConflict(
      setup,
      0,
      conflict,
      { kind: 'plain', hasPipelines: hasRules(setup.game) },
      (skewed) => repeat(setup, skewed, expected, create),
    );
}

/**
 * Plays with a rollback after every tick. Each repeated tick must give the same result, although
 * `Math.random` and the clocks are skewed.
 *
 * @param onTick - Gets the result of each tick's first run, from tick 0.
 * @returns The result of the last tick.
 */
export function playWithRollbacks(
  setup: SyncTestSetup,
  onTick?: (result: TickResult) => void,
): TickResult {
  return CheckedRunner.with(setup, (run, start) => {
    let result = start;
    onTick?.(start);
    run.takeViews();
    for (let tick = 1; tick <= setup.inputs.length; tick++) {
      result = run.step();
      onTick?.(result);
      run.takeViews();
      rollBack(setup, run, Math.max(tick - setup.rollbackTicks, 0), tick);
    }
    run.requireUnchanged();
    return result;
  });
}

/**
 * Plays without rollbacks, and compares each tick with the pass that had them. Only this comparison
 * reveals state that `save` leaves out, because the other pass loses that state in every tick
 * alike.
 *
 * The game is then rewound to tick 0 twice, to play the same inputs and then the idle inputs. Any
 * state that the game holds outside its snapshots survives those rewinds, and shows as a
 * difference.
 */
export function playStraight(
  setup: SyncTestSetup,
  digests: readonly number[],
  idlePass: IdlePass,
): void {
  const divergence = CheckedRunner.with(setup, (run, start) => {
    const play = (): { tick: number; result: TickResult; storage: GameStorage } | undefined => {
      let tick = 0;
      let result = start;
      for (; result.digest === digests[tick] && tick < setup.inputs.length; tick++) {
        result = run.stepAgain();
      }
      run.requireUnchanged();
      return result.digest === digests[tick] ? undefined : { tick, result, storage: run.storage };
    };
    const fresh = play();
    if (fresh) return fresh;
    run.restart(setup.inputs);
    const rewound = play();
    if (!rewound) repeatIdlePass(run, idlePass);
    return rewound;
  });
  if (!divergence) return;
  // Keeping every state would take too much memory, so the state to compare with is computed again.
  const other = playWithRollbacks({ ...setup, inputs: setup.inputs.slice(0, divergence.tick) });
  throw outsideFault(divergence.tick, compareResults(divergence.result, other), divergence.storage);
}

/**
 * Plays as a driver does when nobody reads its states, so that each step gets the objects of the step
 * before. The other passes copy the state, and would miss a cache that goes by those objects' identity.
 */
export function playInPlace(setup: SyncTestSetup, checksums: readonly number[]): void {
  const { game, sandbox, inputs } = setup;
  if (game.save || hasRules(game)) return;
  sandbox.startTick(0);
  const runner = new SimulationRunner(CALL, game, setup.seed, true, setup.settings);
  try {
    runner.keepsPastHitboxes = inputs.some(hasLag);
    for (const input of inputs) {
      sandbox.startTick(runner.tick + 1);
      runner.advance(input);
      if (runner.checksum() === checksums[runner.tick]) continue;
      const { tick } = runner;
      const copied = playWithRollbacks({ ...setup, inputs: inputs.slice(0, tick) });
      throw identityFault(tick, findDifference(copied.state, runner.state));
    }
  } finally {
    runner.dispose();
  }
}

function rollBack(setup: SyncTestSetup, run: CheckedRunner, from: number, to: number): void {
  // The live state was loaded from the snapshot of `from - 1`, and may have changed that snapshot.
  // Later snapshots are checked as they are replaced.
  run.requireUnchanged([from - 1, from]);
  for (let tick = from + 1; tick <= to; tick++) {
    const expected = run.resultAt(tick);
    const step = (): TickResult => run.step();
    const reload = (): TickResult => run.stepFrom(tick - 1);
    const conflict = repeat(setup, IMPURE_NAMES, expected, tick === from + 1 ? reload : step);
    if (!conflict) continue;
    run.requireUnchanged();
    throw diagnoseConflict(setup, tick, conflict, run.storage, (skewed) =>
      repeat(setup, skewed, expected, reload),
    );
  }
}

/**
 * Repeats a tick with some of the sandboxed globals skewed, and returns any conflict with the
 * expected result.
 */
function repeat(
  { sandbox }: SyncTestSetup,
  skewed: readonly string[],
  expected: TickResult,
  play: () => TickResult,
): Conflict | undefined {
  sandbox.skewed = skewed;
  try {
    return compareResults(expected, play());
  } catch (error) {
    if (!(error instanceof SyncError)) return { path: undefined, error };
    if (error.fault === 'mutation') throw error;
    return { path: error.path, error };
  } finally {
    sandbox.skewed = [];
  }
}

/**
 * Finds the cause of a conflict. A sandboxed global is the cause if the tick repeats with nothing
 * skewed, and differs when that global alone is skewed. Otherwise the game has hidden state.
 */
function diagnoseConflict(
  { sandbox }: SyncTestSetup,
  tick: number,
  conflict: Conflict,
  storage: GameStorage,
  retry: (skewed: readonly string[]) => Conflict | undefined,
): SyncError {
  const unskewed = sandbox.impureCalls.size ? retry([]) : conflict;
  if (!unskewed) {
    for (const call of sandbox.impureCalls.values()) {
      const effect = retry([call.name]);
      if (effect) return impureFault(tick, effect, call);
    }
  }
  // A scope's body runs again in each load, where the sandbox cannot repeat the rolls of its first
  // run.
  const roll = sandbox.impureCalls.get('Math.random');
  if (roll?.hook === PIPELINE) return impureFault(tick, unskewed ?? conflict, roll);
  return outsideFault(tick, unskewed ?? conflict, storage);
}
