import { from, map, noop, takeWhile } from 'rxjs';
import { FrameCounter, restoreCounter, saveCounter } from '../frames';
import type { RunningEffect, TimeEffect } from './effect-stack';

const pureEffects = /* @__PURE__ */ new WeakSet<TimeEffect>();

/** Marks an effect whose every factor is a function of one frame, so that it can be run ahead. */
export function pureEffect(effect: TimeEffect): TimeEffect {
  pureEffects.add(effect);
  return effect;
}

/**
 * The factors that a running effect will give for its parent's coming deltas, if nothing stops it.
 * A user's own effect may keep state or have side effects, so it is taken to hold its factor.
 */
export function comingFactors(running: RunningEffect, deltas: readonly number[]): number[] {
  const { effect } = running;
  if (!effect || !pureEffects.has(effect)) return deltas.map(() => running.factor);

  const counter = new FrameCounter();
  restoreCounter(counter, saveCounter(running.counter));
  const factors: number[] = [];
  from(deltas)
    .pipe(
      map((delta) => counter.add(delta, counter.timestamp).frame()),
      effect,
      takeWhile((factor) => factor >= 0 && factor < Infinity),
    )
    // An easing that fails will fail the real effect too, in its own time.
    .subscribe({ next: (factor) => factors.push(factor), error: noop });
  return deltas.map((_, index) => factors[index] ?? 1);
}
