import { map, pipe, takeWhile } from 'rxjs';
import { fail, requireKnownOptions, requireNonNegative } from '../../internal/validate';
import { type Frame, TOLERANCE_MS } from '../frames';
import type { TimeEffect } from './effect-stack';
import { pureEffect } from './forecast';

export interface SlowMotionOptions {
  /** The factor at full strength; 0 is a hit-stop. */
  scale: number;
  /** How long the effect lasts, in milliseconds of the parent's time. */
  duration: number;
  /** Time to ease in, and again to ease out, inside `duration`; 0 by default. */
  ease?: number;
}

/**
 * An effect that changes a timeline's speed for a while. Each factor is the mean over one of the
 * parent's deltas, so the time removed is exact even when `duration` ends between two ticks.
 *
 *     parent's deltas                            10   10   10
 *     slowMotion({ scale: 0, duration: 25 })      0    0   0.5|
 *
 * @example
 * hit$.pipe(switchMap(() => world.warp(slowMotion({ scale: 0, duration: 80 })))).subscribe();
 */
export function slowMotion(options: SlowMotionOptions): TimeEffect {
  requireKnownOptions('slowMotion', options, ['scale', 'duration', 'ease']);
  const { scale, duration, ease = 0 } = options;
  requireNonNegative('slowMotion', 'scale', scale);
  requireNonNegative('slowMotion', 'duration', duration);
  requireNonNegative('slowMotion', 'ease', ease);
  if (ease > duration / 2) {
    fail('slowMotion', 'ease', `at most half of duration (${duration})`, ease);
  }

  // The strength is a smooth rise from 0, less the same rise from where the easing out begins.
  const fall = duration - ease;
  const area = (time: number): number => riseArea(time, ease) - riseArea(time - fall, ease);

  const factorOf = ({ time, delta }: Frame): number => {
    const start = time - delta;
    if (start >= ease - TOLERANCE_MS && time <= fall + TOLERANCE_MS && duration) return scale;
    // A delta of 0 takes the strength at its instant.
    const span = Math.max(delta, TOLERANCE_MS);
    const strength = Math.min(1, Math.max(0, (area(start + span) - area(start)) / span));
    return 1 + (scale - 1) * strength;
  };
  const lasts = ({ time }: Frame): boolean => time < duration - TOLERANCE_MS;
  return pureEffect(pipe(takeWhile(lasts, true), map(factorOf)));
}

/** The integral, up to `time`, of a smoothstep that rises from 0 to 1 over `length` and stays. */
function riseArea(time: number, length: number): number {
  if (time <= 0) return 0;
  if (time >= length) return time - length / 2;
  const x = time / length;
  return length * x * x * x * (1 - x / 2);
}
