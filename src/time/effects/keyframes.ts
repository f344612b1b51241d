import { type Easing, linear } from '../../internal/util';
import {
  fail,
  requireFunction,
  requireKnownOptions,
  requireNonNegative,
  requireObject,
} from '../../internal/validate';
import type { Shape } from './shape-effect';

/** One point of a `curve`. Two at the same time make a jump. */
export interface CurveKey {
  /** Milliseconds from the effect's start. */
  readonly time: number;
  readonly scale: number;
  /** How the curve comes here from the keyframe before; `linear` by default. */
  readonly easing?: Easing;
}

/** Checks keyframes, and joins copies of them into a shape that is level beyond both ends. */
export function joinKeyframes(call: string, keyframes: readonly CurveKey[]): Shape {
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
