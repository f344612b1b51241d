// What `checkFrameRates` and `checkOrder` have in common: their arguments and their report.
import {
  fail,
  requireFunction,
  requireKnownOptions,
  requirePositive,
  requireWhole,
} from '../../internal/validate';
import { readStepOptions, type StepOptions } from '../../time/frames';
import { formatMs, type InputScript, inputScript } from '../harness';
import { readCheckInput } from './check-input';
import type { CheckSetup, Run } from './record-run';

/** The options of `checkFrameRates` and `checkOrder`. */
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
  /**
   * The frame rates to try; 30, 60 and 144 by default. `checkOrder` plays one frame a tick by
   * default, or a recording's own frames.
   */
  fps?: readonly number[];
  /** The seed for the jitter and the stalls, or for `checkOrder`'s shuffles; 1 by default. */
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

const OPTIONS = ['input', 'duration', 'fps', 'seed', 'hz', 'step', 'maxDelta'] as const;
/** By default, a run goes on for this long after the last input. */
const RUN_OUT_MS = 2000;

export const UNREPEATABLE_HINT =
  'Two runs with the same frames differ too. Look for Math.random, dates and state that outlives a run.';

/** Checks the arguments of a check, and fills in their defaults. */
export function readCheck<T>(
  call: string,
  game: CheckSetup<T>['game'],
  options: FrameRateOptions,
): { setup: CheckSetup<T>; fps: readonly number[] | undefined; seed: number } {
  requireFunction(call, 'game', game);
  requireKnownOptions(call, options, OPTIONS);
  const { input: given = inputScript(), fps, seed = 1 } = options;
  const input = readCheckInput(call, given);
  const { times: inputTimes, recorded } = input;
  const hasOwnStep = options.hz !== undefined || options.step !== undefined;
  const settings = readStepOptions(
    call,
    hasOwnStep ? options : { ...recorded?.settings, ...options },
  );
  const lastInput = inputTimes.reduce((a, b) => Math.max(a, b), 0);
  const { duration = recorded?.duration ?? lastInput + RUN_OUT_MS } = options;
  requirePositive(call, 'duration', duration);
  // A long recording may be checked in part.
  if (!recorded && duration < lastInput)
    fail(call, 'duration', `at least the script's ${lastInput}`, duration);
  requireWhole(call, 'seed', seed, 0);
  requireRates(call, fps, settings.maxDelta);
  return { setup: { call, game, settings, input, delayTicks: 0, duration }, fps, seed };
}

/** Throws if no tick of a run emitted a value. Such a game would pass any comparison. */
export function requireResults<T>({ call, duration }: CheckSetup<T>, { results }: Run<T>): void {
  if (results.some(({ tick, completes }) => tick >= 0 && !completes)) return;
  throw new Error(
    `${call}: no tick emitted a value in ${formatMs(duration)}, so there is nothing to compare`,
  );
}

export function reportOf<T>(
  { results, last }: Run<T>,
  runs: readonly string[],
): FrameRateReport<T> {
  return { runs, count: results.filter(({ completes }) => !completes).length, last: last as T };
}

function requireRates(call: string, rates: readonly number[] | undefined, maxDelta: number): void {
  if (rates === undefined) return;
  if (!Array.isArray(rates) || !rates.length) fail(call, 'fps', 'a list of frame rates', rates);
  for (const rate of rates as readonly number[]) {
    requirePositive(call, 'fps', rate);
    if (1000 / rate > maxDelta) {
      fail(call, 'fps', `at least ${1000 / maxDelta}, or frames outlast maxDelta`, rate);
    }
  }
}
