import { easeInOut, type Easing } from '../../internal/util';
import { requireFunction, requireKnownOptions, requireNonNegative } from '../../internal/validate';
import type { TimeEffect } from './effect-stack';
import { shapeEffect } from './shape-effect';

export interface RampOptions {
  /** The factor at the start; 1 by default. */
  from?: number;
  /** The factor to reach, and then hold. */
  to: number;
  /** The time to get there, in milliseconds of the parent's time. */
  duration: number;
  /** `easeInOut` by default. One that overshoots stops at a factor of 0. */
  easing?: Easing;
}

/**
 * An effect that eases to a factor, then holds exactly that until it is unsubscribed. Each factor
 * is the mean over its advance.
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
