import type { GameEvent } from '../definition';
import type { TickInput } from '../input';
import { compareOutcomes, type Outcome, SyncRun, type Trial } from './checked-runner';
import { restingInputs } from './inputs';
import { leftoverFault, SyncError } from './sync-error';

/** How many whole outcomes are kept, since all of them could take too much memory. */
const SAMPLES = 120;

/**
 * A play in which nobody touches a control, made before the inputs can leave a mark anywhere. A
 * rollback to the same inputs would not show a flag that they set for good.
 */
export interface Rest {
  readonly inputs: readonly TickInput[];
  /** By tick. */
  readonly digests: readonly number[];
  /** The outcomes of evenly spaced ticks, up to the last. */
  readonly samples: ReadonlyMap<number, Outcome>;
}

export function recordRest<State, Input, Event extends GameEvent>(
  trial: Trial<State, Input, Event>,
): Rest {
  const ticks = trial.inputs.length;
  const inputs = restingInputs(trial.game, ticks);
  const spacing = Math.ceil(ticks / SAMPLES);
  return SyncRun.with({ ...trial, inputs }, (run, start) => {
    const digests = [start.digest];
    const samples = new Map<number, Outcome>();
    for (let tick = 1; tick <= ticks; tick++) {
      const outcome = run.step();
      digests.push(outcome.digest);
      if ((ticks - tick) % spacing === 0) samples.set(tick, outcome);
    }
    return { inputs, digests, samples };
  });
}

/**
 * The fault behind an error that the rules threw, if the play at rest now throws it too: something
 * of that play has outlived `create`.
 */
export function faultBehind<State, Input, Event extends GameEvent>(
  trial: Trial<State, Input, Event>,
  rest: Rest,
  error: unknown,
): SyncError | undefined {
  if (error instanceof SyncError) return undefined;
  try {
    SyncRun.with(trial, (run) => repeatRest(run, rest));
  } catch (fault) {
    if (fault instanceof SyncError && String(fault.cause) === String(error)) return fault;
  }
  return undefined;
}

/** Takes a run back to tick 0, and plays at rest again. What it played before must not show. */
export function repeatRest<State, Input, Event extends GameEvent>(
  run: SyncRun<State, Input, Event>,
  { inputs, digests, samples }: Rest,
): void {
  let first: number | undefined;
  run.restart(inputs);
  for (let tick = 1; tick <= inputs.length; tick++) {
    const outcome = run.stepAgain();
    if (outcome.digest !== digests[tick]) first ??= tick;
    const sample = samples.get(tick);
    if (first !== undefined && sample) {
      throw leftoverFault(first, tick, compareOutcomes(sample, outcome), run.storage);
    }
  }
}
