import {
  combineLatest,
  fromEvent,
  type MonoTypeOperatorFunction,
  type Observable,
  shareReplay,
  takeWhile,
  tap,
} from 'rxjs';
import { checkbox } from '../shared/checkbox';
import { element, readout } from '../shared/dom';
import { slider } from '../shared/slider';
import type { Counters } from './counters';
import { findCount } from './find-count';
import type { Settings } from './game';

export function readSettings(): Observable<Settings> {
  fromEvent(element('#block', HTMLButtonElement), 'click').subscribe(() => {
    const until = performance.now() + 1000;
    while (performance.now() < until);
  });
  return combineLatest({
    count: slider('count'),
    simd: checkbox('simd'),
    cull: checkbox('cull'),
    lod: checkbox('lod'),
    occlusion: checkbox('occlusion'),
  }).pipe(shareReplay(1));
}

export function showCounters(thread: string): MonoTypeOperatorFunction<Counters> {
  const whole = (value: number): string => Math.round(value).toLocaleString('en');
  return tap(({ levels, hidden, calls, cpu, fps, simd }) => {
    readout('drawn')(whole(levels.reduce((sum, birds) => sum + birds)));
    readout('levels')(levels.map(whole).join(' · '));
    readout('hidden')(whole(hidden));
    readout('calls')(whole(calls));
    readout('cpu')(`${cpu.toFixed(1)} ms`);
    readout('fps')(`${whole(fps)} fps`);
    readout('where')(`${simd ? 'SIMD' : 'JavaScript'}, on the ${thread}`);
  });
}

/** Moves the slider to a count that suits the device, unless the player moves it first. */
export function fitSlider(counters$: Observable<Counters>): Observable<number> {
  const input = element('#count', HTMLInputElement);
  let ours = input.valueAsNumber;
  return counters$.pipe(
    takeWhile(() => input.valueAsNumber === ours),
    findCount(ours, Number(input.max)),
    tap((count) => {
      input.valueAsNumber = ours = count;
      input.dispatchEvent(new Event('input'));
    }),
  );
}
