// A client cannot rebuild an effect whose cells it was not sent. The server tells it what such
// effects will do instead.
//
//     slowMotion({ scale: 0, duration: 60 }), just started, at 60 Hz
//     coming factors    0  0  0  0.4  1  1  1 …
//     forecast          1 at present, then 0 for three ticks, 0.4 for one, and 1 afterwards
import { map, pipe, startWith, takeWhile } from 'rxjs';
import { comingFactors, type RunningEffect, type TimeEffect } from '../../time/effects';
import type { Frame } from '../../time/frames';
import type { RulesTimeline } from './rules-timeline';

/** The joint factor of some effects: at present, in runs of the coming ticks, and after those. */
export interface Forecast {
  readonly present: number;
  readonly runs: readonly { readonly factor: number; readonly ticks: number }[];
  readonly afterwards: number;
}

/**
 * Forecasts some of a timeline's effects. Returns null if they leave its speed alone. A tick in
 * which the timeline is paused does not count, so a forecast still holds after a pause.
 */
export function forecastEffects(
  node: RulesTimeline,
  effects: readonly RunningEffect[],
  ticks: number,
): Forecast | null {
  if (!effects.length) return null;
  const runs: { factor: number; ticks: number }[] = [];
  for (const factor of jointFactors(effects, comingDeltas(node.parent!, ticks))) {
    const last = runs.at(-1);
    if (last?.factor === factor) last.ticks++;
    else runs.push({ factor, ticks: 1 });
  }
  const present = effects.reduce((product, { factor }) => product * factor, 1);
  const afterwards = runs.pop()!.factor;
  return present === 1 && afterwards === 1 && !runs.length ? null : { present, runs, afterwards };
}

/** An effect that does as a forecast says. */
export function followForecast({ present, runs, afterwards }: Forecast): TimeEffect {
  const ticks = runs.reduce((sum, run) => sum + run.ticks, 0);
  const factorOf = ({ index }: Frame): number => {
    let end = 0;
    return runs.find((run) => index < (end += run.ticks))?.factor ?? afterwards;
  };
  // The effect completes in its last tick, as the real one does, so that `rate` agrees too.
  const lasts = ({ index }: Frame): boolean => afterwards !== 1 || index + 1 < ticks;
  return pipe(takeWhile(lasts, true), map(factorOf), startWith(present));
}

function comingDeltas(node: RulesTimeline, ticks: number): number[] {
  if (!node.parent) return Array.from({ length: ticks }, () => node.counter.delta);
  const deltas = comingDeltas(node.parent, ticks);
  const factors = jointFactors(node.effects, deltas);
  return deltas.map((delta, tick) => delta * node.scale * factors[tick]!);
}

function jointFactors(effects: readonly RunningEffect[], deltas: readonly number[]): number[] {
  const factors = effects.map((effect) => comingFactors(effect, deltas));
  return deltas.map((_, tick) => factors.reduce((product, each) => product * each[tick]!, 1));
}
