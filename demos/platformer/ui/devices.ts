import { exhaustMap, filter, merge, mergeMap, type Observable, pairwise } from 'rxjs';
import { share, startWith, takeWhile } from 'rxjs';
import { type ControlEvent, gamepads, keyboard, type Loop, pointer } from 'tickstream';
import { screenButton, screenStick } from 'tickstream';
import { element } from '../../shared/dom';

/** The page's buttons, and the control that each one is. */
const BUTTONS = {
  '#touch-jump': 'ScreenJump',
  '#touch-dash': 'ScreenDash',
  '#touch-attack': 'ScreenAttack',
  '#touch-rewind': 'ScreenRewind',
  '#pause': 'ScreenPause',
  '#resume': 'ScreenPause',
  '#restart': 'ScreenRestart',
  '#again': 'ScreenRestart',
};

/** A thumb has less room than a mouse, so each of its pixels counts as several. */
const MOUSE_PIXELS_PER_TOUCH_PIXEL = 3;

/** All the input of the page, as one stream. */
export function readDevices(loop: Loop, canvas: HTMLCanvasElement): Observable<ControlEvent> {
  const plain = { styled: false };
  return merge(
    keyboard(),
    gamepads(loop, { numbered: true }),
    // The mouse turns the camera only once a click has captured it.
    pointer(canvas, { whileLocked: true }),
    dragToLook(canvas),
    screenStick(element('#stick', HTMLElement), { x: 'ScreenX', y: 'ScreenY' }, plain),
    ...Object.entries(BUTTONS).map(([id, control]) =>
      screenButton(element(id, HTMLElement), control, plain),
    ),
  );
}

/** A finger that drags on the canvas acts as the mouse. The stick and the buttons keep their own. */
function dragToLook(canvas: HTMLCanvasElement): Observable<ControlEvent> {
  const pointer$ = pointer(canvas).pipe(share());
  return pointer$.pipe(
    filter(({ finger }) => finger?.phase === 'down'),
    exhaustMap((down) =>
      pointer$.pipe(
        filter(({ finger }) => finger?.id === down.finger!.id),
        takeWhile(({ finger }) => finger!.phase !== 'up'),
        startWith(down),
        pairwise(),
      ),
    ),
    mergeMap(([from, { x, y, timeStamp }]) => [
      { control: 'MouseX', value: (x - from.x) * MOUSE_PIXELS_PER_TOUCH_PIXEL, timeStamp },
      { control: 'MouseY', value: (from.y - y) * MOUSE_PIXELS_PER_TOUCH_PIXEL, timeStamp },
    ]),
  );
}
