import {
  fail,
  requireKnownOptions,
  requireNonNegative,
  requireOneOf,
  requirePositive,
} from '../../internal/validate';
import type { TimeEffect } from './effect-stack';
import { type CurveKey, joinKeyframes } from './keyframes';
import { type Shape, shapeEffect } from './shape-effect';

export interface CurveOptions {
  /** Where the curve ends: by default at the last keyframe, and for a function never. */
  duration?: number;
  /** What happens there: the last factor holds (default), it starts again, or it completes. */
  end?: 'hold' | 'loop' | 'complete';
}

/**
 * An effect of any shape, from keyframes or from a function of the time since its start. Each
 * factor is the mean over its advance, so a function is called several times an advance.
 *
 *     keyframes                      time 0: scale 0, time 20: scale 1
 *     parent's deltas                10    10    10    10
 *     curve(keys)                    0.25  0.75  1     1
 *     curve(keys, { end: 'loop' })   0.25  0.75  0.25  0.75
 */
export function curve(
  source: readonly CurveKey[] | ((time: number) => number),
  options: CurveOptions = {},
): TimeEffect {
  const isFunction = typeof source === 'function';
  if (!isFunction && !(Array.isArray(source) && source.length)) {
    fail('curve', 'source', 'a function, or an array of one keyframe or more', source);
  }
  const shape = isFunction ? checked(source) : joinKeyframes('curve', source);
  requireKnownOptions('curve', options, ['duration', 'end']);
  const { duration = isFunction ? undefined : source.at(-1)!.time, end = 'hold' } = options;
  requireOneOf('curve', 'end', end, ['hold', 'loop', 'complete']);
  if (duration === undefined) {
    if (end !== 'hold') fail('curve', 'duration', `given when end is "${end}"`, duration);
    return shapeEffect(shape, Infinity);
  }

  if (end === 'loop') {
    requirePositive('curve', 'duration', duration);
    return shapeEffect((time) => shape(time % duration), Infinity);
  }
  requireNonNegative('curve', 'duration', duration);
  return shapeEffect(shape, duration, end === 'hold' ? shape(duration) : undefined);
}

/** A bad sample could otherwise hide in the mean. */
function checked(shape: Shape): Shape {
  return (time) => {
    const factor = shape(time);
    requireNonNegative('curve', "the function's result", factor);
    return factor;
  };
}
