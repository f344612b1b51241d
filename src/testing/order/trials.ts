import { type CheckSetup, recordRun, type Run, type RunPlan } from '../frame-rates';
import type { Coroutine } from '../harness';
import { showError } from '../values';
import { Arranger, type ArrangerOptions } from './arranger';
import { compareTicks, type TickDivergence } from './compare-ticks';

/** The run in the loop's own order, and what it takes to play the same game again. */
export interface Baseline<T> {
  readonly setup: CheckSetup<T>;
  readonly plan: RunPlan;
  readonly seed: number;
  readonly run: Run<T>;
}

/** How a run in another order has left the baseline. */
export interface Departure extends TickDivergence {
  readonly dispatchCount: number;
  /** The error that ended the run, if one did. */
  readonly cause?: unknown;
}

/** Plays the game in another order. A run that fails in that order has a different result too. */
export function* playTrial<T>(
  { setup, plan, seed, run }: Baseline<T>,
  options: Omit<ArrangerOptions, 'seed'>,
): Coroutine<Departure | undefined> {
  const arranger = new Arranger({ ...options, seed });
  let other: Run<T>;
  try {
    other = yield* recordRun(setup, plan, arranger);
  } catch (error) {
    const cause = (error as Error).cause ?? error;
    const { dispatchCount, tick } = arranger;
    const sides = {
      left: 'no error',
      right: showError(cause),
      names: [run.name, run.name],
    } as const;
    return { ...sides, tick, path: '', dispatchCount, cause };
  }
  const divergence = compareTicks(run, other, arranger.lastTick);
  return divergence && { ...divergence, dispatchCount: arranger.dispatchCount };
}
