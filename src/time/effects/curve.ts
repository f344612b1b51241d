import { type Easing, linear } from '../../internal/util';
import {
  fail,
  requireFunction,
  requireKnownOptions,
  requireNonNegative,
  requireObject,
  requireOneOf,
  requirePositive,
} from '../../internal/validate';
import type { TimeEffect } from './effect-stack';
import { type Shape, shapeEffect } from './shape-effect';

/** Where a `curve` ends, and how. */
export interface CurveOptions {
  /**
   * When the curve ends, in milliseconds. Keyframes end at the last one by default, and a function
   * never.
   */
  duration?: number;
  /** What the effect does at its end: hold the last factor (the default), start again, or complete. */
  end?: 'hold' | 'loop' | 'complete';
}

/**
 * An effect of any shape, from keyframes or from a function of the time since its start. Each
 * factor is the shape's mean over one of the parent's deltas, so a function is called several times
 * for each delta.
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
  const shape = isFunction ? checked(source) : joinKeyframes(source);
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

/** Checks each sample of a user's function, since a bad one could hide in the mean. */
function checked(shape: Shape): Shape {
  return (time) => {
    const factor = shape(time);
    requireNonNegative('curve', "the function's result", factor);
    return factor;
  };
}

/** One keyframe of a `curve`. Two keyframes with the same time make a jump. */
export interface CurveKey {
  /** Milliseconds from the effect's start. */
  readonly time: number;
  readonly scale: number;
  /** The easing from the previous keyframe to this one; `linear` by default. */
  readonly easing?: Easing;
}

/** Checks keyframes, and joins copies of them into a shape that is level beyond both ends. */
function joinKeyframes(keyframes: readonly CurveKey[]): Shape {
  const call = 'curve';
  const keys = Array.from(keyframes, (keyframe, index) => {
    const name = `keyframes[${index}]`;
    requireObject(call, name, keyframe);
    const { time, scale, easing = linear } = keyframe;
    requireNonNegative(call, `${name}.time`, time);
    requireNonNegative(call, `${name}.scale`, scale);
    requireFunction(call, `${name}.easing`, easing);
    requireKnownOptions(`${call}: ${name}`, keyframe, ['time', 'scale', 'easing']);
    const earlier = keyframes[index - 1]?.time ?? 0;
    if (time < earlier) fail(call, `${name}.time`, `at least the one before (${earlier})`, time);
    return { time, scale, easing };
  });

  return (time) => {
    // A binary search for the first keyframe after `time`.
    let [next, end] = [0, keys.length];
    while (next < end) {
      const middle = (next + end) >> 1;
      if (keys[middle]!.time <= time) next = middle + 1;
      else end = middle;
    }
    const [from, to] = [keys[next - 1], keys[next]];
    if (!from || !to) return (from ?? to)!.scale;
    const progress = to.easing((time - from.time) / (to.time - from.time));
    return Math.max(0, from.scale + (to.scale - from.scale) * progress);
  };
}
