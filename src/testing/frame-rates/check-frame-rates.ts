import { noop, type Observable } from 'rxjs';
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
import {
  type InputScript,
  inputScript,
  milliseconds,
  readScript,
  runSteps,
  type Steps,
} from '../harness';
import { compareRuns, type Divergence, showDivergence } from './compare-runs';
import { type FramePlan, otherPlans, referencePlan, stallingPlan } from './frame-plans';
import { recordRun, type Run, type Trial } from './record-run';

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
const OPTIONS = ['input', 'duration', 'fps', 'seed', 'hz', 'step', 'maxDelta'] as const;
/** How many ticks later a script is played again if it starts within the first. */
const DELAY_TICKS = 3;

/**
 * Plays a game at several frame rates, with jitter and stalls, and throws unless every tick has the
 * same results in every run. It also throws if the pipeline fails, emits outside a tick, emits
 * in none or never subscribes to the script's input, and if ticks are held back.
 *
 * @param game - Builds the rules afresh on a loop that it need not start, and returns their results.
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
  game: Trial<T>['game'],
  options: FrameRateOptions = {},
): FrameRateReport<T> | Promise<FrameRateReport<T>> {
  return runSteps(check(game, options));
}

function* check<T>(game: Trial<T>['game'], options: FrameRateOptions): Steps<FrameRateReport<T>> {
  requireFunction(CALL, 'game', game);
  requireKnownOptions(CALL, options, OPTIONS);
  const settings = readStepOptions(CALL, options);
  const { input = inputScript(), fps = [30, 60, 144], seed = 1 } = options;
  const inputTimes = readScript(CALL, input, noop).map(({ time }) => time);
  const lastInput = inputTimes.reduce((a, b) => Math.max(a, b), 0);
  const { duration = lastInput + 2000 } = options;
  requirePositive(CALL, 'duration', duration);
  if (duration < lastInput) fail(CALL, 'duration', `at least the script's ${lastInput}`, duration);
  requireWhole(CALL, 'seed', seed, 0);
  requireRates(options.fps, settings.maxDelta);

  const trial = { game, settings, input, delay: 0, duration };
  const reference = yield* recordRun(trial, referencePlan(settings));
  if (!reference.results.some(({ tick, completes }) => tick >= 0 && !completes)) {
    const span = milliseconds(duration);
    throw new Error(`${CALL}: no tick emitted a value in ${span}, so there is nothing to compare`);
  }

  const plans = otherPlans(settings, fps, seed, inputTimes);
  yield* requireAgreement(trial, reference, plans);
  // No frame can bring input ahead of the first tick, so there a handler outside ticks looks sound.
  const startsEarly = inputTimes.some((time) => time <= settings.step + TOLERANCE_MS);
  const delayed = startsEarly ? yield* checkDelayed(trial, inputTimes) : [];
  return {
    runs: [reference, ...plans, ...delayed].map(({ name }) => name),
    count: reference.results.filter(({ completes }) => !completes).length,
    last: reference.last as T,
  };
}

/** Compares two runs of a later script with each other, and returns their plans. */
function* checkDelayed<T>(trial: Trial<T>, inputTimes: readonly number[]): Steps<FramePlan[]> {
  const { settings, duration } = trial;
  const delay = DELAY_TICKS * settings.step;
  const later = { ...trial, delay, duration: duration + delay };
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
  trial: Trial<T>,
  reference: Run<T>,
  plans: readonly FramePlan[],
): Steps<void> {
  const { settings } = trial;
  let first: Divergence | undefined;
  for (const plan of plans) {
    const divergence = compareRuns(reference, yield* recordRun(trial, plan));
    if (divergence && (!first || divergence.tick < first.tick)) first = divergence;
  }
  if (!first) return;
  const repeats = !compareRuns(reference, yield* recordRun(trial, referencePlan(settings)));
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
