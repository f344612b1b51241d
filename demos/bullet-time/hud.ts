import { distinctUntilChanged, finalize, map, repeat, switchMap, takeUntil, tap } from 'rxjs';
import { tween } from 'tickstream';
import { easeOut, linear } from 'tickstream/math';
import { element, readout } from '../shared/dom';
import { BULLET_TIME } from './effects';
import type { Game } from './game';

/** What is drawn over the stage. It is tweened on `ui`, and so moves while the world is paused. */
export function showHud(
  { timelines: { ui, world }, fight: { hit$ }, bulletTime$ }: Game,
  tint: (strength: number) => void,
): void {
  const turn = style('#dial', '--turn');
  const letters = [...document.querySelectorAll<HTMLElement>('#banner b')];
  tween(ui, { from: 0, to: 1, duration: 1400, easing: linear })
    .pipe(repeat(), takeUntil(ui.disposed$))
    .subscribe((phase) => {
      turn(phase);
      if (!world.paused) return;
      letters.forEach((letter, index) =>
        letter.style.setProperty('--lift', Math.sin(2 * Math.PI * phase - index).toFixed(3)),
      );
    });

  let shown = 0;
  ui.frame$
    .pipe(
      map(() => Number(world.paused)),
      distinctUntilChanged(),
      switchMap((to) => tween(ui, { from: shown, to, duration: 250, easing: easeOut })),
      tap((value) => (shown = value)),
    )
    .subscribe(style('#banner', '--shown'));

  hit$.pipe(map((_, index) => String(index + 1))).subscribe(readout('hit-count'));
  hit$
    .pipe(switchMap(() => tween(ui, { from: 2, to: 1, duration: 400, easing: easeOut })))
    .subscribe(style('#hit-count', '--pop'));

  // The meter measures an effect, so it keeps the effect's time: that of the targets' parent.
  const charge = style('#bullet-time', '--charge');
  const show = (left: number): void => {
    charge(left);
    tint(Math.min(1, 10 * left, 10 * (1 - left)));
  };
  const drain$ = tween(world, { from: 1, to: 0, duration: BULLET_TIME.duration, easing: linear });
  bulletTime$.pipe(switchMap(() => drain$.pipe(finalize(() => show(1))))).subscribe(show);
}

/** An observer that writes each number to a CSS variable of an element. */
function style(selector: string, variable: string): (value: number) => void {
  const target = element(selector, HTMLElement);
  return (value) => target.style.setProperty(variable, value.toFixed(3));
}
