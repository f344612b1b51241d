import { map, pipe, takeWhile } from 'rxjs';
import { type Frame, TOLERANCE_MS } from '../frames';
import type { TimeEffect } from './effect-stack';
import { pureEffect } from './forecast';

/** A factor as a function of the time since an effect's start. */
export type Shape = (time: number) => number;

/** The most samples for one delta, which bounds the work that a stall causes. */
const MAX_SAMPLES = 1000;

/**
 * An effect whose factors are a shape's mean over each delta. With one sample for each delta, the
 * time gained or lost would depend on where the ticks happen to fall.
 *
 * @param duration - Where the shape ends.
 * @param afterwards - The factor to hold after `duration`. If it is undefined, the effect completes.
 */
export function shapeEffect(shape: Shape, duration: number, afterwards?: number): TimeEffect {
  const rest = afterwards ?? 1;
  const factorOf = ({ time, delta }: Frame): number => {
    const start = time - delta;
    if (start >= duration - TOLERANCE_MS) return rest;
    if (time <= duration + TOLERANCE_MS) return mean(shape, start, delta);
    const inside = duration - start;
    return (mean(shape, start, inside) * inside + rest * (delta - inside)) / delta;
  };
  const lasts = ({ time }: Frame): boolean =>
    afterwards !== undefined || time < duration - TOLERANCE_MS;
  return pureEffect(pipe(takeWhile(lasts, true), map(factorOf)));
}

/**
 * A shape's mean by the midpoint rule, with one sample a millisecond. A level shape gives an exact
 * result.
 */
function mean(shape: Shape, start: number, span: number): number {
  const samples = Math.min(MAX_SAMPLES, Math.max(1, Math.round(span)));
  const at = (sample: number): number => shape(start + ((sample + 0.5) * span) / samples);
  const first = at(0);
  let excess = 0;
  for (let sample = 1; sample < samples; sample++) excess += at(sample) - first;
  return first + excess / samples;
}
