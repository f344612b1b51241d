import type { Observable } from 'rxjs';
import {
  fail,
  requireFunction,
  requireKnownOptions,
  requirePositive,
  requireWhole,
} from '../../internal/validate';
import type { ControlEvent } from '../../input/controls';
import type { Loop } from '../../loop/core';
import { readStepOptions, type StepOptions, TOLERANCE_MS } from '../../time/frames';
import { type Coroutine, formatMs, type InputScript, inputScript, runCoroutine } from '../harness';
import { readCheckInput } from './check-input';
import { compareRuns, type Divergence, showDivergence } from './compare-runs';
import { type FramePlan, otherPlans, referencePlan, stallingPlan } from './frame-plans';
import { type CheckSetup, recordRun, type Run } from './record-run';

export interface FrameRateOptions extends Omit<StepOptions, 'stall'> {
  /**
   * The player's input: a script, or the text of a recording. By default there is none. A recording
   * also gives the defaults for `duration` and the loop's settings.
   */
  input?: InputScript | string;
  /**
   * The length of each run, in milliseconds. By default a run ends 2,000 ms after the last input.
   */
  duration?: number;
  /** The frame rates to try; 30, 60 and 144 by default. */
  fps?: readonly number[];
  /** The seed for the jitter and the stalls; 1 by default. */
  seed?: number;
}

/** The summary of a check that passed. */
export interface FrameRateReport<T> {
  /** A description of each run. */
  readonly runs: readonly string[];
  /** How many values each run emitted. */
  readonly count: number;
  /** The last value emitted. Use it to check that the script really played the game. */
  readonly last: T;
}

const CALL = 'checkFrameRates';
const OPTIONS = ['input', 'duration', 'fps', 'seed', 'hz', 'step', 'maxDelta'] as const;
/** A script with input in the first tick is played again, this many ticks later. */
const DELAY_TICKS = 3;
/** By default, a run goes on for this long after the last input. */
const RUN_OUT_MS = 2000;

/**
 * Plays a game at several frame rates, with jitter and stalls, and throws unless every tick has the
 * same results in every run.
 *
 * The check also throws if the pipeline fails, emits outside a tick, emits in no tick, or never
 * subscribes to the script's input, and if ticks are held back.
 *
 * @param game - Builds a fresh game on the given loop, and returns the stream of its results. The
 * check starts the loop.
 * @example
 * const input = inputScript().hold('KeyD', { from: 100, to: 900 }).tap('Space', 400);
 * const { last } = checkFrameRates((loop, input$) => createGame(loop, input$).state$, { input });
 */
export function checkFrameRates<T>(
  game: (loop: Loop, input$: Observable<ControlEvent>) => Observable<T>,
  options?: FrameRateOptions,
): FrameRateReport<T>;
/**
 * The same check for a game whose set-up is async. Each run waits for the set-up, and is then
 * played synchronously. Await the result, which rejects where the check would throw.
 *
 * @example
 * await checkFrameRates(async (loop, input$) => createGame(loop, input$, await HavokPhysics()));
 */
export function checkFrameRates<T>(
  game: (loop: Loop, input$: Observable<ControlEvent>) => PromiseLike<Observable<T>>,
  options?: FrameRateOptions,
): Promise<FrameRateReport<T>>;
export function checkFrameRates<T>(
  game: CheckSetup<T>['game'],
  options: FrameRateOptions = {},
): FrameRateReport<T> | Promise<FrameRateReport<T>> {
  return runCoroutine(check(game, options));
}

function* check<T>(
  game: CheckSetup<T>['game'],
  options: FrameRateOptions,
): Coroutine<FrameRateReport<T>> {
  requireFunction(CALL, 'game', game);
  requireKnownOptions(CALL, options, OPTIONS);
  const { input: given = inputScript(), fps = [30, 60, 144], seed = 1 } = options;
  const input = readCheckInput(CALL, given);
  const { times: inputTimes, recorded } = input;
  const hasOwnStep = options.hz !== undefined || options.step !== undefined;
  const settings = readStepOptions(
    CALL,
    hasOwnStep ? options : { ...recorded?.settings, ...options },
  );
  const lastInput = inputTimes.reduce((a, b) => Math.max(a, b), 0);
  const { duration = recorded?.duration ?? lastInput + RUN_OUT_MS } = options;
  requirePositive(CALL, 'duration', duration);
  // A long recording may be checked in part.
  if (!recorded && duration < lastInput)
    fail(CALL, 'duration', `at least the script's ${lastInput}`, duration);
  requireWhole(CALL, 'seed', seed, 0);
  requireRates(options.fps, settings.maxDelta);

  const setup = { game, settings, input, delayTicks: 0, duration };
  const reference = yield* recordRun(setup, referencePlan(settings));
  if (!reference.results.some(({ tick, completes }) => tick >= 0 && !completes)) {
    const columnMs = formatMs(duration);
    throw new Error(
      `${CALL}: no tick emitted a value in ${columnMs}, so there is nothing to compare`,
    );
  }

  const plans = otherPlans(settings, fps, seed, inputTimes);
  yield* requireAgreement(setup, reference, plans);
  // No frame can deliver input ahead of the first tick. Input in that tick would therefore hide a
  // handler that runs outside ticks.
  const startsEarly = inputTimes.some((time) => time <= settings.step + TOLERANCE_MS);
  const delayed = startsEarly ? yield* checkDelayed(setup, inputTimes) : [];
  return {
    runs: [reference, ...plans, ...delayed].map(({ name }) => name),
    count: reference.results.filter(({ completes }) => !completes).length,
    last: reference.last as T,
  };
}

/** Delays the script, compares an even run with a stalling one, and returns their plans. */
function* checkDelayed<T>(
  setup: CheckSetup<T>,
  inputTimes: readonly number[],
): Coroutine<FramePlan[]> {
  const { settings, duration } = setup;
  const delay = DELAY_TICKS * settings.step;
  const later = { ...setup, delayTicks: DELAY_TICKS, duration: duration + delay };
  const laterTimes = inputTimes.map((time) => time + delay);
  const rename = (plan: FramePlan): FramePlan => ({
    ...plan,
    name: `${plan.name}, input ${DELAY_TICKS} ticks later`,
  });
  const even = rename(referencePlan(settings));
  const stalling = rename(stallingPlan(settings, laterTimes));
  yield* requireAgreement(later, yield* recordRun(later, even), [stalling]);
  return [even, stalling];
}

/** Plays each plan, and throws for the earliest tick at which any differs from the reference. */
function* requireAgreement<T>(
  setup: CheckSetup<T>,
  reference: Run<T>,
  plans: readonly FramePlan[],
): Coroutine<void> {
  const { settings } = setup;
  let first: Divergence | undefined;
  for (const plan of plans) {
    const divergence = compareRuns(reference, yield* recordRun(setup, plan));
    if (divergence && (!first || divergence.tick < first.tick)) first = divergence;
  }
  if (!first) return;
  const repeats = !compareRuns(reference, yield* recordRun(setup, referencePlan(settings)));
  const hint = repeats
    ? 'Look for state that changes outside a tick, and for rules that read a timestamp or wall time.'
    : 'Two runs with the same frames differ too. Look for Math.random, dates and state that outlives a run.';
  throw new Error(`${CALL}: ${showDivergence(first, settings.step)}\n\n${hint}`);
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
