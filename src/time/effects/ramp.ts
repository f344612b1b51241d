import { easeInOut, type Easing } from '../../internal/util';
import { requireFunction, requireKnownOptions, requireNonNegative } from '../../internal/validate';
import type { TimeEffect } from './effect-stack';
import { shapeEffect } from './shape-effect';

export interface RampOptions {
  /** The factor at the start; 1 by default. */
  from?: number;
  /** The factor to reach, and then hold. */
  to: number;
  /** The time to reach `to`, in milliseconds of the parent's time. */
  duration: number;
  /** The easing; `easeInOut` by default. If it overshoots, the factor still stays at 0 or above. */
  easing?: Easing;
}

/**
 * An effect that eases to a factor, and then holds that factor until it is unsubscribed. Each
 * factor is the mean over one of the parent's deltas.
 *
 *     parent's deltas                                  10    10    10   10
 *     ramp({ to: 0, duration: 20, easing: linear })    0.75  0.25  0    0
 *
 * @example
 * game.during('over', () => world.warp(ramp({ to: 0, duration: 800 }))).subscribe();
 */
export function ramp(options: RampOptions): TimeEffect {
  requireKnownOptions('ramp', options, ['from', 'to', 'duration', 'easing']);
  const { from = 1, to, duration, easing = easeInOut } = options;
  requireNonNegative('ramp', 'from', from);
  requireNonNegative('ramp', 'to', to);
  requireNonNegative('ramp', 'duration', duration);
  requireFunction('ramp', 'easing', easing);
  const shape = (time: number): number => Math.max(0, from + (to - from) * easing(time / duration));
  return shapeEffect(shape, duration, to);
}
