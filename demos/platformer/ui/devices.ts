import { merge, type Observable } from 'rxjs';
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

/** All the input of the page, as one stream. */
export function readDevices(loop: Loop, canvas: HTMLCanvasElement): Observable<ControlEvent> {
  const plain = { styled: false };
  return merge(
    keyboard(),
    gamepads(loop, { numbered: true }),
    // The mouse turns the camera only once a click has captured it.
    pointer(canvas, { whileLocked: true }),
    screenStick(element('#stick', HTMLElement), { x: 'ScreenX', y: 'ScreenY' }, plain),
    ...Object.entries(BUTTONS).map(([id, control]) =>
      screenButton(element(id, HTMLElement), control, plain),
    ),
  );
}
