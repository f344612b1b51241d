import { Observable } from 'rxjs';
import { fail, requireKnownOptions, requireObject, requireString } from '../../internal/validate';
import type { ControlEvent } from '../controls';
import { type PageElement, requireElement } from '../devices';
import { type Finger, followFingers } from './fingers';
import { dress, readStyled, type ScreenControlOptions, showHeld, showTilt } from './styles';

/** A full push, as a share of the element's width. The knob then touches the rim. */
const REACH_SHARE = 1 / 3;

const AT_REST = { x: 0, y: 0 };

/**
 * Makes an element a stick: a drag from it gives two axes from -1 to 1, with right and up positive,
 * and together no longer than 1. The element's style gets them as `--x` and `--y`, and it has the
 * attribute `data-held` meanwhile. The element takes no focus, and `pointer()` does not see its drags.
 *
 *     finger          -centre--halfway--rim--beyond--up-
 *     screenStick()   ---------0.5------1------------0--
 *
 * @param controls - The names to send the two axes under.
 * @example
 * const axes = { x: 'ScreenX', y: 'ScreenY' };
 * createActions(loop, { move: stick(axes) }, { input: screenStick(stickElement, axes) });
 */
export function screenStick(
  element: PageElement,
  controls: { readonly x: string; readonly y: string },
  options: ScreenControlOptions = {},
): Observable<ControlEvent> {
  const target = requireElement('screenStick', element);
  requireObject('screenStick', 'controls', controls);
  requireKnownOptions('screenStick', controls, ['x', 'y']);
  const { x, y } = controls;
  requireString('screenStick', 'controls.x', x);
  requireString('screenStick', 'controls.y', y);
  if (x === y) fail('screenStick', 'controls.y', 'another name than controls.x', y);
  const look = readStyled('screenStick', options) ? 'stick' : undefined;

  return new Observable((subscriber) => {
    let tilt = AT_REST;
    dress(subscriber, target, look);
    followFingers(subscriber, target, (finger, timeStamp) => {
      const before = tilt;
      tilt = finger ? tiltTowards(finger, target) : AT_REST;
      showHeld(target, !!finger);
      showTilt(target, tilt.x, tilt.y);
      if (tilt.x !== before.x) subscriber.next({ control: x, value: tilt.x, timeStamp });
      if (tilt.y !== before.y) subscriber.next({ control: y, value: tilt.y, timeStamp });
    });
  });
}

function tiltTowards({ clientX, clientY }: Finger, element: HTMLElement): typeof AT_REST {
  const { left, top, width, height } = element.getBoundingClientRect();
  if (!width || !height) return AT_REST;
  const [x, y] = [clientX - left - width / 2, top + height / 2 - clientY];
  const reach = Math.max(Math.min(width, height) * REACH_SHARE, Math.hypot(x, y));
  return { x: x / reach, y: y / reach };
}
