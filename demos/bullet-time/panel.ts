import {
  filter,
  fromEvent,
  map,
  merge,
  switchMap,
  take,
  tap,
  type MonoTypeOperatorFunction,
  type Observable,
} from 'rxjs';
import type { TimeEffect, Timeline, TimeSource } from 'tickstream';
import { element, readout } from '../shared/dom';
import { scaleSlider } from '../shared/slider';
import { graphRate } from './graph';

export interface Panel {
  /** Each press of an effect's button, with the timeline that was chosen for it. */
  readonly effect$: Observable<{ target: Timeline; effect: TimeEffect }>;
  readonly clear$: Observable<unknown>;
  /** Lets values through while the box is ticked. */
  readonly ifStopOnHit: MonoTypeOperatorFunction<unknown>;
}

/** Wires each timeline to the row with its name, and each effect to the button with its key. */
export function connectPanel(
  real: TimeSource,
  timelines: readonly Timeline[],
  effects: Record<string, TimeEffect>,
): Panel {
  const choice = element('#target', HTMLSelectElement);
  for (const option of choice.options) addRow(option.value, option.text);
  for (const timeline of timelines) {
    connectRow(real, timeline);
    graphRate(real, timeline);
  }

  const stopOnHit = element('#stop-on-hit', HTMLInputElement);
  for (const field of [choice, stopOnHit]) releaseKeys(field);
  const chosen = (): Timeline => timelines.find(({ name }) => name === choice.value)!;

  return {
    effect$: merge(
      ...Object.entries(effects).map(([id, effect]) =>
        clicks(id).pipe(map(() => ({ target: chosen(), effect }))),
      ),
    ),
    clear$: clicks('clear'),
    ifStopOnHit: filter(() => stopOnHit.checked),
  };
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
