import { sin } from '../../internal/portable-math';
import { requireKnownOptions, requireNonNegative, requirePositive } from '../../internal/validate';
import type { TimeEffect } from './effect-stack';
import { shapeEffect } from './shape-effect';

export interface PulseOptions {
  /** Cycles in a second of the parent's time. */
  hz: number;
  /** How far the factor swings from 1. Above 1, time stands still for part of each cycle. */
  amplitude: number;
  /** How long the effect lasts, in milliseconds; by default until it is unsubscribed. */
  duration?: number;
}

/**
 * An effect that swings the speed along a sine, upwards first and never below 0. Each factor is
 * the mean over one of the parent's deltas. With an amplitude of up to 1, a whole cycle therefore
 * neither gains nor loses time.
 *
 *     parent's deltas                     250   250   250   250
 *     pulse({ hz: 1, amplitude: 0.5 })    1.32  1.32  0.68  0.68
 */
export function pulse(options: PulseOptions): TimeEffect {
  requireKnownOptions('pulse', options, ['hz', 'amplitude', 'duration']);
  const { hz, amplitude, duration = Infinity } = options;
  requirePositive('pulse', 'hz', hz);
  requireNonNegative('pulse', 'amplitude', amplitude);
  if (duration !== Infinity) requireNonNegative('pulse', 'duration', duration);
  const radiansPerMs = (2 * Math.PI * hz) / 1000;
  return shapeEffect((time) => Math.max(0, 1 + amplitude * sin(radiansPerMs * time)), duration);
}
