import { type OperatorFunction, scan } from 'rxjs';
import { requireFunction } from '../../internal/validate';
import type { Tick } from '../frames';
import type { StepWindow } from './fixed-step';

/** The states after the last two ticks. */
export interface StatePair<T> {
  readonly previous: T;
  readonly current: T;
}

/**
 * Folds each window's ticks into the state, and emits the last two states once a frame.
 *
 *     ticks in the window          0    1    0    2
 *     scanSteps((n) => n + 1, 0)
 *       previous                   0    0    0    2
 *       current                    0    1    1    3
 *
 * @param reduce - The rules. Return a new state, since the previous state is still needed for drawing.
 */
export function scanSteps<T>(
  reduce: (state: T, tick: Tick) => T,
  initial: T,
): OperatorFunction<StepWindow, StatePair<T> & { readonly alpha: number }> {
  requireFunction('scanSteps', 'reduce', reduce);
  return scan(
    ({ previous, current }, { ticks, alpha }) => {
      for (const tick of ticks) {
        previous = current;
        current = reduce(current, tick);
      }
      return { previous, current, alpha };
    },
    { previous: initial, current: initial, alpha: 0 },
  );
}
