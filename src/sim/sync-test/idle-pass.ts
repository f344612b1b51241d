import type { TickInput } from '../input';
import {
  CheckedRunner,
  compareResults,
  type SyncTestSetup,
  type TickResult,
} from './checked-runner';
import { idleInputs } from './inputs';
import { leftoverFault, SyncError } from './sync-error';

/** How many full tick results are kept. Keeping every result could take too much memory. */
const MAX_SAMPLES = 120;

/**
 * A pass in which no player touches a control. It is recorded first, before any input can leave a
 * trace outside the state, and repeated last. A rollback to the same inputs would not reveal a
 * hidden flag that those inputs set for good.
 */
export interface IdlePass {
  readonly inputs: readonly TickInput[];
  /** The digest of each tick, from tick 0. */
  readonly digests: readonly number[];
  /** The results of evenly spaced ticks, up to the last tick. */
  readonly samples: ReadonlyMap<number, TickResult>;
}

export function recordIdlePass(setup: SyncTestSetup): IdlePass {
  const ticks = setup.inputs.length;
  const inputs = idleInputs(setup.game, setup.inputs);
  const spacing = Math.ceil(ticks / MAX_SAMPLES);
  return CheckedRunner.with({ ...setup, inputs }, (run, start) => {
    const digests = [start.digest];
    const samples = new Map<number, TickResult>();
    for (let tick = 1; tick <= ticks; tick++) {
      const result = run.step();
      digests.push(result.digest);
      if ((ticks - tick) % spacing === 0) samples.set(tick, result);
    }
    return { inputs, digests, samples };
  });
}

/**
 * Checks whether hidden state explains an error that the rules threw. Returns a `SyncError` if the
 * idle pass, which succeeded before, throws the same error: some state has outlived `create`.
 */
export function diagnoseThrow(
  setup: SyncTestSetup,
  idlePass: IdlePass,
  error: unknown,
): SyncError | undefined {
  if (error instanceof SyncError) return undefined;
  try {
    CheckedRunner.with(setup, (run) => repeatIdlePass(run, idlePass));
  } catch (fault) {
    if (fault instanceof SyncError && String(fault.cause) === String(error)) return fault;
  }
  return undefined;
}

/**
 * Rewinds a runner to tick 0, and repeats the idle pass. Throws if the earlier inputs have left a
 * trace.
 */
export function repeatIdlePass(run: CheckedRunner, { inputs, digests, samples }: IdlePass): void {
  let first: number | undefined;
  run.restart(inputs);
  for (let tick = 1; tick <= inputs.length; tick++) {
    const result = run.stepAgain();
    if (result.digest !== digests[tick]) first ??= tick;
    const sample = samples.get(tick);
    if (first !== undefined && sample) {
      throw leftoverFault(first, tick, compareResults(sample, result), run.storage);
    }
  }
}
