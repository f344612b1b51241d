import { noop, type Observable } from 'rxjs';
import type { ControlEvent } from '../input';
import { fail, requireFunction, requirePositive, requireWhole } from '../internal/check';
import type { Loop } from '../loop';
import { readStepOptions, type StepOptions } from '../time/step-options';
import { compareRuns, type Divergence, showDivergence } from './compare-runs';
import { otherPlans, referencePlan } from './frame-plans';
import { type InputScript, inputScript, readScript } from './input-script';
import { recordRun } from './record-run';
import { milliseconds } from './rig';

export interface FrameRateOptions extends Omit<StepOptions, 'stall'> {
  /** What the player does; nothing by default. */
  input?: InputScript;
  /** The length of each run; by default, until 2,000 ms after the last input. */
  duration?: number;
  /** The frame rates to try; 30, 60 and 144 by default. */
  fps?: readonly number[];
  /** Chooses the jitter and the stalls; 1 by default. */
  seed?: number;
}

/** What a check that passed saw. */
export interface FrameRateReport<T> {
  /** A description of each run. */
  readonly runs: readonly string[];
  /** How many values each run emitted. */
  readonly count: number;
  /** The last of them, for checking that the script did play the game. */
  readonly last: T;
}

const CALL = 'checkFrameRates';

/**
 * Plays a game at several frame rates, with jitter and stalls, and throws unless every tick has the
 * same results in every run. It also throws if the pipeline fails, emits outside a tick or emits
 * in none.
 *
 * @param game - Builds the rules afresh on a loop that it need not start, and returns their results.
 * @example
 * const input = inputScript().hold('KeyD', { from: 100, to: 900 }).tap('Space', 400);
 * const { last } = checkFrameRates((loop, input$) => createGame(loop, input$).state$, { input });
 */
export function checkFrameRates<T>(
  game: (loop: Loop, input$: Observable<ControlEvent>) => Observable<T>,
  options: FrameRateOptions = {},
): FrameRateReport<T> {
  requireFunction(CALL, 'game', game);
  const settings = readStepOptions(CALL, options);
  const { input = inputScript(), fps = [30, 60, 144], seed = 1 } = options;
  const inputTimes = readScript(CALL, input, noop).map(({ time }) => time);
  const lastInput = inputTimes.reduce((a, b) => Math.max(a, b), 0);
  const { duration = lastInput + 2000 } = options;
  requirePositive(CALL, 'duration', duration);
  if (duration < lastInput) fail(CALL, 'duration', `at least the script's ${lastInput}`, duration);
  requireWhole(CALL, 'seed', seed, 0);
  requireRates(options.fps, settings.maxDelta);

  const trial = { game, settings, input, duration };
  const reference = recordRun(trial, referencePlan(settings));
  if (!reference.results.some(({ tick, completes }) => tick >= 0 && !completes)) {
    const span = milliseconds(duration);
    throw new Error(`${CALL}: no tick emitted a value in ${span}, so there is nothing to compare`);
  }

  const plans = otherPlans(settings, fps, seed, inputTimes);
  let first: Divergence | undefined;
  for (const plan of plans) {
    const divergence = compareRuns(reference, recordRun(trial, plan));
    if (divergence && (!first || divergence.tick < first.tick)) first = divergence;
  }
  if (first) {
    const repeats = !compareRuns(reference, recordRun(trial, referencePlan(settings)));
    const hint = repeats
      ? 'Look for state that changes outside a tick, and for rules that read a timestamp or wall time.'
      : 'Two runs with the same frames differ too. Look for Math.random, dates and state that outlives a run.';
    throw new Error(`${CALL}: ${showDivergence(first, settings.step)}\n\n${hint}`);
  }
  return {
    runs: [reference, ...plans].map(({ name }) => name),
    count: reference.results.filter(({ completes }) => !completes).length,
    last: reference.last as T,
  };
}

function requireRates(rates: readonly number[] | undefined, maxDelta: number): void {
  if (rates === undefined) return;
  if (!Array.isArray(rates) || !rates.length) fail(CALL, 'fps', 'a list of frame rates', rates);
  for (const rate of rates as readonly number[]) {
    requirePositive(CALL, 'fps', rate);
    if (1000 / rate > maxDelta) {
      fail(CALL, 'fps', `at least ${1000 / maxDelta}, or frames outlast maxDelta`, rate);
    }
  }
}
