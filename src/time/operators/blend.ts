import { map, type OperatorFunction } from 'rxjs';
import { requireFunction } from '../../internal/validate';
import type { StatePair } from './scan-steps';

/** Gives the state that lies `alpha` (0 to 1) of the way from one state to another. */
export type Lerp<T> = (from: T, to: T, alpha: number) => T;

/**
 * Turns each pair of states into the one to draw.
 *
 *     previous      0    0    10
 *     current       10   10   20
 *     alpha         0.2  0.9  0.5
 *     blend(lerp)   2    9    15
 */
export function blend<T>(
  lerp: Lerp<T>,
): OperatorFunction<StatePair<T> & { readonly alpha: number }, T> {
  requireFunction('blend', 'lerp', lerp);
  return map(({ previous, current, alpha }) => lerp(previous, current, alpha));
}
