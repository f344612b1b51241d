import type { Observable } from 'rxjs';
import type { ControlEvent } from '../../input/controls';
import type { Loop } from '../../loop/core';
import {
  type CheckSetup,
  closestPlan,
  evenPlan,
  type FrameRateOptions,
  type FrameRateReport,
  readCheck,
  recordRun,
  reportOf,
  requireResults,
  type RunPlan,
  showDivergence,
  UNREPEATABLE_HINT,
} from '../frame-rates';
import { type Coroutine, runCoroutine } from '../harness';
import { Arranger } from './arranger';
import { findSwap } from './find-swap';
import { nameOfTrial, type Orders } from './orders';
import { showSwap } from './show-swap';
import { type Baseline, type Departure, playTrial } from './trials';
import { findUnmatchedNames } from './unmatched-names';

const CALL = 'checkOrder';

/**
 * Plays a game with the slots that have no declared order swapped, also inside a match's rules, and
 * throws if that changes the results. The error names the two slots.
 *
 * The check also throws for a name in `after` or `before` that no slot ever had, and for whatever
 * makes a run of `checkFrameRates` fail.
 *
 * @param game - Builds a fresh game on the given loop, and returns the stream of its results. The
 * check starts the loop.
 * @example
 * const input = inputScript().hold('KeyD', { from: 100, to: 900 }).tap('Space', 400);
 * checkOrder((loop, input$) => createGame(loop, input$).state$, { input });
 */
export function checkOrder<T>(
  game: (loop: Loop, input$: Observable<ControlEvent>) => Observable<T>,
  options?: FrameRateOptions,
): FrameRateReport<T>;
/**
 * The same check for a game whose set-up is async. Await the result, which rejects where the check
 * would throw.
 */
export function checkOrder<T>(
  game: (loop: Loop, input$: Observable<ControlEvent>) => PromiseLike<Observable<T>>,
  options?: FrameRateOptions,
): Promise<FrameRateReport<T>>;
export function checkOrder<T>(
  game: CheckSetup<T>['game'],
  options: FrameRateOptions = {},
): FrameRateReport<T> | Promise<FrameRateReport<T>> {
  return runCoroutine(check(game, options));
}

function* check<T>(
  game: CheckSetup<T>['game'],
  options: FrameRateOptions,
): Coroutine<FrameRateReport<T>> {
  const { setup, fps, seed } = readCheck(CALL, game, options);
  const runs: string[] = [];
  let baseline: Baseline<T> | undefined;
  for (const plan of fps?.map(evenPlan) ?? [closestPlan(setup.settings, setup.input.recording)]) {
    const trials = new Set<number>();
    baseline = yield* playBaseline(setup, plan, seed, trials);
    runs.push(plan.name);
    for (const trial of [...trials].sort((a, b) => a - b)) {
      const departure = yield* playTrial(baseline, { choose: ({ orders }) => orders.of(trial) });
      if (departure) throw yield* explain(baseline, trial, departure);
      runs.push(`${plan.name}, ${nameOfTrial(trial)}`);
    }
  }
  return reportOf(baseline!.run, runs);
}

/**
 * Plays the game in the loop's own order, and checks the names that its slots mention.
 *
 * @param trials - Gets each trial that would run some tick in an order that no earlier trial does.
 */
function* playBaseline<T>(
  setup: CheckSetup<T>,
  plan: RunPlan,
  seed: number,
  trials: Set<number>,
): Coroutine<Baseline<T>> {
  const surveyed = new WeakSet<Orders>();
  const survey = (orders: Orders): void => {
    surveyed.add(orders);
    const seen = new Set([orders.given.join()]);
    for (const [trial, order] of orders.all().entries()) {
      if (!seen.has(order.join())) trials.add(trial);
      seen.add(order.join());
    }
  };
  const arranger = new Arranger({
    seed,
    choose({ orders }) {
      if (!surveyed.has(orders)) survey(orders);
      return orders.given;
    },
  });
  const run = yield* recordRun(setup, plan, arranger);
  const unmatched = findUnmatchedNames(arranger.log);
  if (unmatched.length) throw new Error(`${CALL}: ${unmatched.join('\n\n')}`);
  requireResults(setup, run);
  return { setup, plan, seed, run };
}

function* explain<T>(baseline: Baseline<T>, trial: number, departure: Departure): Coroutine<Error> {
  const { step } = baseline.setup.settings;
  const unrepeated = yield* playTrial(baseline, { choose: ({ orders }) => orders.given });
  const swap = unrepeated ? undefined : yield* findSwap(baseline, trial, departure);
  if (swap) {
    const { cause } = swap.departure;
    return new Error(`${CALL}: ${showSwap(swap, step)}`, cause === undefined ? {} : { cause });
  }
  const divergence = { ...(unrepeated ?? departure), names: ['one run', 'another'] as const };
  return new Error(`${CALL}: ${showDivergence(divergence, step)}\n\n${UNREPEATABLE_HINT}`);
}
