import { fromEvent, map, merge, type Observable, switchMap, take, tap } from 'rxjs';
import type { Timeline, TimeSource } from 'tickstream';
import { element, fieldValues, readout } from '../shared/dom';
import { scaleSlider } from '../shared/slider';
import { type EffectName, effects, type Panel, type TimelineName } from './effects';
import { graphRate } from './graph';

/** What the player asks for on the panel. Each effect has the button with its name. */
export function readPanel(): Panel {
  const choice = element('#target', HTMLSelectElement);
  const stopOnHit = element('#stop-on-hit', HTMLInputElement);
  for (const field of [choice, stopOnHit]) releaseKeys(field);

  return {
    effect$: merge(
      ...(Object.keys(effects) as EffectName[]).map((effect) =>
        clicks(effect).pipe(map(() => ({ target: choice.value as TimelineName, effect }))),
      ),
    ),
    clear$: clicks('clear').pipe(map(() => null)),
    stopOnHit$: fieldValues(stopOnHit, 'change', () => stopOnHit.checked),
  };
}

/** Gives each timeline a row. A recorder notes the scales and pauses that are set there by itself. */
export function showTimelines(real: TimeSource, timelines: readonly Timeline[]): void {
  for (const { value, text } of element('#target', HTMLSelectElement).options) addRow(value, text);
  for (const timeline of timelines) {
    connectRow(real, timeline);
    graphRate(real, timeline);
  }
}

function addRow(name: string, title: string): void {
  const template = element('#row', HTMLTemplateElement);
  const row = template.innerHTML.replaceAll('$name', name).replaceAll('$title', title);
  template.insertAdjacentHTML('beforebegin', row);
}

function connectRow(real: TimeSource, timeline: Timeline): void {
  const { name } = timeline;
  scaleSlider(`${name}-scale`, timeline);
  clicks(`${name}-pause`).subscribe(() => (timeline.paused ? timeline.resume() : timeline.pause()));
  timeline.rate$.pipe(map((rate) => rate.toFixed(2))).subscribe(readout(`${name}-rate`));

  const pause = element(`#${name}-pause`, HTMLButtonElement);
  real.frame$.subscribe(() => {
    if (pause.ariaPressed !== String(timeline.paused)) pause.ariaPressed = String(timeline.paused);
  });
}

/** A button's clicks. One made with a pointer leaves no focus, which would keep Space from the game. */
function clicks(id: string): Observable<unknown> {
  const button = element(`#${id}`, HTMLButtonElement);
  return fromEvent<MouseEvent>(button, 'click').pipe(tap(({ detail }) => detail && button.blur()));
}

/** Gives the keys back to the game once a field has been changed with a pointer. */
function releaseKeys(field: HTMLElement): void {
  fromEvent(field.closest('label') ?? field, 'pointerdown')
    .pipe(switchMap(() => fromEvent(field, 'change').pipe(take(1))))
    .subscribe(() => field.blur());
}
