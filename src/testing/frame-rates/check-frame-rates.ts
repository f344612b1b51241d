import type { Observable } from 'rxjs';
import type { ControlEvent } from '../../input/controls';
import type { Loop } from '../../loop/core';
import { TOLERANCE_MS } from '../../time/frames';
import { type Coroutine, runCoroutine } from '../harness';
import {
  type FrameRateOptions,
  type FrameRateReport,
  readCheck,
  reportOf,
  requireResults,
  UNREPEATABLE_HINT,
} from './check';
import { compareRuns, type Divergence, showDivergence } from './compare-runs';
import { type FramePlan, otherPlans, referencePlan, stallingPlan } from './frame-plans';
import { type CheckSetup, recordRun, type Run } from './record-run';

const CALL = 'checkFrameRates';
/** A script with input in the first tick is played again, this many ticks later. */
const DELAY_TICKS = 3;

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
  const { setup, fps = [30, 60, 144], seed } = readCheck(CALL, game, options);
  const { settings } = setup;
  const inputTimes = setup.input.times;
  const reference = yield* recordRun(setup, referencePlan(settings));
  requireResults(setup, reference);

  const plans = otherPlans(settings, fps, seed, inputTimes);
  yield* requireAgreement(setup, reference, plans);
  // No frame can deliver input ahead of the first tick. Input in that tick would therefore hide a
  // handler that runs outside ticks.
  const startsEarly = inputTimes.some((time) => time <= settings.step + TOLERANCE_MS);
  const delayed = startsEarly ? yield* checkDelayed(setup, inputTimes) : [];
  return reportOf(
    reference,
    [reference, ...plans, ...delayed].map(({ name }) => name),
  );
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
    : UNREPEATABLE_HINT;
  throw new Error(`${CALL}: ${showDivergence(first, settings.step)}\n\n${hint}`);
}
