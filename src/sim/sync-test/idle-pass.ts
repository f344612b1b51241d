import type { TickInput } from '../input';
import {
  compareResults,
  type TickResult,
  CheckedRunner,
  type SyncTestSetup,
} from './checked-runner';
import { idleInputs } from './inputs';
import { leftoverFault, SyncError } from './sync-error';

/** How many whole outcomes are kept, since all of them could take too much memory. */
const MAX_SAMPLES = 120;

/**
 * A play in which nobody touches a control, made before the inputs can leave a mark anywhere. A
 * rollback to the same inputs would not show a flag that they set for good.
 */
export interface IdlePass {
  readonly inputs: readonly TickInput[];
  /** By tick. */
  readonly digests: readonly number[];
  /** The outcomes of evenly spaced ticks, up to the last. */
  readonly samples: ReadonlyMap<number, TickResult>;
}

export function recordIdlePass(setup: SyncTestSetup): IdlePass {
  const ticks = setup.inputs.length;
  const inputs = idleInputs(setup.game, ticks);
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
 * The fault behind an error that the rules threw, if the play at rest now throws it too: something
 * of that play has outlived `create`.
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

/** Takes a run back to tick 0, and plays at rest again. What it played before must not show. */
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
