import { type Easing, linear } from '../../internal/util';
import { requireFinite, requireFunction, requireNonNegative } from '../../internal/validate';
import type { Lerp } from '../../time/operators';

/** The options that decide a tween's values. */
export interface TweenShape<T> {
  readonly from: T;
  readonly to: T;
  readonly duration: number;
  readonly easing?: Easing | undefined;
  readonly lerp?: Lerp<T> | undefined;
}

/** Checks a tween's shape, and returns its value by elapsed time. Both ends are exact. */
export function tweenCurve<T>(shape: TweenShape<T>): (elapsed: number) => T {
  const { from, to, duration, easing = linear } = shape;
  const lerp = shape.lerp ?? numberLerp(from, to);
  requireFunction('tween', 'lerp', lerp);
  requireNonNegative('tween', 'duration', duration);
  requireFunction('tween', 'easing', easing);
  return (elapsed) => {
    if (elapsed === duration) return to;
    return elapsed ? lerp(from, to, easing(elapsed / duration)) : from;
  };
}

function numberLerp<T>(from: T, to: T): Lerp<T> {
  requireFinite('tween', 'from (without a lerp)', from as number);
  requireFinite('tween', 'to (without a lerp)', to as number);
  const lerp: Lerp<number> = (start, end, alpha) => start + (end - start) * alpha;
  return lerp as unknown as Lerp<T>;
}
