import {
  compareResults,
  type TickResult,
  CheckedRunner,
  type SyncTestSetup,
} from './checked-runner';
import { IMPURE_NAMES } from './globals-sandbox';
import { repeatIdlePass, type IdlePass } from './idle-pass';
import {
  type Conflict,
  impureFault,
  outsideFault,
  type StorageKind,
  SyncError,
} from './sync-error';

/** Creates the game twice, the second time with chance and the clocks skewed. */
export function checkCreate(setup: SyncTestSetup): void {
  const create = (): TickResult => CheckedRunner.with(setup, (_, start) => start);
  const expected = create();
  const conflict = repeat(setup, IMPURE_NAMES, expected, create);
  if (conflict)
    throw diagnoseConflict(setup, 0, conflict, 'plain', (skewed) =>
      repeat(setup, skewed, expected, create),
    );
}

/**
 * Plays with a rollback after every tick. Each tick must come out as it did before, though chance
 * and the clocks are skewed.
 *
 * @param onTick - Gets the outcome of each tick's first run, from tick 0.
 * @returns The last of them.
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
 * Plays without a rollback, and must match the run that had them. What `save` leaves out is lost in
 * every tick of that run alike, so only this one can miss it. Then it goes back to tick 0 for
 * the same inputs, and again for those at rest, with whatever the game still holds outside.
 */
export function playStraight(
  setup: SyncTestSetup,
  digests: readonly number[],
  idlePass: IdlePass,
): void {
  const divergence = CheckedRunner.with(setup, (run, start) => {
    const play = (): { tick: number; result: TickResult; storage: StorageKind } | undefined => {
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
  // To keep every state would take too much memory, so the one that is needed is made again.
  const other = playWithRollbacks({ ...setup, inputs: setup.inputs.slice(0, divergence.tick) });
  throw outsideFault(divergence.tick, compareResults(divergence.result, other), divergence.storage);
}

function rollBack(setup: SyncTestSetup, run: CheckedRunner, from: number, to: number): void {
  // The live state came from the snapshot before this one, and may have changed that.
  // Later ones are checked as they are replaced.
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

/** Runs a tick that has run before, with some of the watched functions skewed. */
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

/** A watched function is the cause if the tick repeats while it does, and not when it alone differs. */
function diagnoseConflict(
  { sandbox }: SyncTestSetup,
  tick: number,
  conflict: Conflict,
  storage: StorageKind,
  retry: (skewed: readonly string[]) => Conflict | undefined,
): SyncError {
  const unskewed = sandbox.impureCalls.size ? retry([]) : conflict;
  if (!unskewed) {
    for (const call of sandbox.impureCalls.values()) {
      const effect = retry([call.name]);
      if (effect) return impureFault(tick, effect, call);
    }
  }
  return outsideFault(tick, unskewed ?? conflict, storage);
}
