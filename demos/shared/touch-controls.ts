import {
  concat,
  exhaustMap,
  filter,
  fromEvent,
  map,
  merge,
  mergeMap,
  of,
  startWith,
  takeUntil,
  tap,
  type Observable,
} from 'rxjs';
import type { ControlEvent } from 'tickstream';

/** A control that is held while a finger or the mouse is down on `target`. */
export function screenButton(target: HTMLElement, control: string): Observable<ControlEvent> {
  // A focused button would take Space and Enter away from the game.
  target.onfocus = () => target.blur();
  return drags(target, (event$) =>
    concat(event$.pipe(map(() => ({ control, value: 1 }))), of({ control, value: 0 })),
  );
}

/** A control that is pressed and released by each click on `target`, however it was made. */
export function screenClick(target: HTMLElement, control: string): Observable<ControlEvent> {
  return fromEvent(target, 'click').pipe(
    mergeMap(() => [1, 0].map((value) => ({ control, value }))),
  );
}

/**
 * Two axes from -1 to 1, with up as +1, from a drag on the round `pad`. Its style gets them too, as
 * `--x` and `--y`, for drawing a knob.
 */
export function screenStick(
  pad: HTMLElement,
  axes: { x: string; y: string },
): Observable<ControlEvent> {
  const tilt = ({ clientX, clientY }: PointerEvent): { x: number; y: number } => {
    const { left, top, width, height } = pad.getBoundingClientRect();
    const [x, y] = [clientX - left - width / 2, top + height / 2 - clientY];
    const reach = Math.max(width / 3, Math.hypot(x, y));
    return { x: x / reach, y: y / reach };
  };
  return drags(pad, (event$) => concat(event$.pipe(map(tilt)), of({ x: 0, y: 0 }))).pipe(
    tap(({ x, y }) => {
      pad.style.setProperty('--x', String(x));
      pad.style.setProperty('--y', String(y));
    }),
    mergeMap(({ x, y }) => [
      { control: axes.x, value: x },
      { control: axes.y, value: y },
    ]),
  );
}

/** Follows one pointer at a time, from its press on `target` to its release anywhere. */
function drags<T>(
  target: HTMLElement,
  follow: (event$: Observable<PointerEvent>) => Observable<T>,
): Observable<T> {
  return fromEvent<PointerEvent>(target, 'pointerdown').pipe(
    exhaustMap((down) => {
      const on = (type: string): Observable<PointerEvent> =>
        fromEvent<PointerEvent>(window, type).pipe(
          filter(({ pointerId }) => pointerId === down.pointerId),
        );
      const end$ = merge(on('pointerup'), on('pointercancel'), fromEvent(window, 'blur'));
      return follow(on('pointermove').pipe(startWith(down), takeUntil(end$)));
    }),
  );
}
