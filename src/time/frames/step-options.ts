import { fail, requireObject, requireOneOf, requirePositive } from '../../internal/validate';
import { TOLERANCE_MS } from './frame';

export interface StepOptions {
  /** Ticks a second, at most 100,000; 60 by default. */
  hz?: number;
  /** A tick's length in milliseconds, in place of `hz`. */
  step?: number;
  /**
   * The most time simulated in one frame, so that a slow frame cannot cause a slower one. At least
   * one step; by default 250, or two steps if that is more.
   */
  maxDelta?: number;
  /** Whether time beyond `maxDelta` is given up (default) or worked off over later frames. */
  stall?: 'drop' | 'catch-up';
}

export type StepSettings = Required<Omit<StepOptions, 'hz'>>;

/** Keeps a step ten times longer than the tolerance within which it falls due. */
const MAX_HZ = 100_000;

/** Checks the options, and fills in their defaults. */
export function readStepOptions(call: string, options: StepOptions): StepSettings {
  requireObject(call, 'options', options);
  if (options.hz !== undefined && options.step !== undefined) {
    fail(call, 'step', `left out when hz (${options.hz}) is given`, options.step);
  }
  const { hz = 60, stall = 'drop' } = options;
  requirePositive(call, 'hz', hz);
  if (hz > MAX_HZ) fail(call, 'hz', `at most ${MAX_HZ}`, hz);

  const { step = 1000 / hz } = options;
  requirePositive(call, 'step', step);
  if (step < 1000 / MAX_HZ) fail(call, 'step', `at least ${1000 / MAX_HZ}`, step);

  const { maxDelta = Math.max(250, 2 * step) } = options;
  if (!(typeof maxDelta === 'number' && maxDelta >= step - TOLERANCE_MS)) {
    fail(call, 'maxDelta', `at least one step (${step})`, maxDelta);
  }
  requireOneOf(call, 'stall', stall, ['drop', 'catch-up']);
  return { step, maxDelta, stall };
}
