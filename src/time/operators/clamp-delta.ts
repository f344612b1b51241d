import type { MonoTypeOperatorFunction } from 'rxjs';
import { requirePositive } from '../../internal/validate';
import type { Frame } from '../frames';
import { mapDelta } from './map-delta';

/**
 * Shortens long frames to `max`. A variable-step game then loses time in a stall, rather than
 * jumping through a wall.
 *
 *     deltas           10  20  700  10
 *     clampDelta(100)  10  20  100  10
 *
 * @param max - The longest delta, in milliseconds.
 */
export function clampDelta(max: number): MonoTypeOperatorFunction<Frame> {
  requirePositive('clampDelta', 'max', max);
  return mapDelta((delta) => Math.min(delta, max));
}
