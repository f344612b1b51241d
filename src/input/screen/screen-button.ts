import { Observable } from 'rxjs';
import { requireString } from '../../internal/validate';
import type { ControlEvent } from '../controls';
import { listen, type PageElement, requireElement, screenControlOf } from '../devices';
import { followFingers } from './fingers';
import { dress, readStyled, type ScreenControlOptions, showHeld } from './styles';

/**
 * Makes an element a button of the game: `control` is 1 while any finger, a pen or the mouse is down
 * on it, and the element has the attribute `data-held`. A click from a key or a screen reader is a
 * tap. The element takes no focus, and `pointer()` does not see its presses.
 *
 *     first finger     -down-------up------
 *     second finger    ------down------up--
 *     screenButton()   -1--------------0---
 *
 * @example
 * const input = merge(keyboard(), screenButton(jumpElement, 'ScreenJump'));
 * createActions(loop, { jump: button(['Space', 'ScreenJump']) }, { input });
 */
export function screenButton(
  element: PageElement,
  control: string,
  options: ScreenControlOptions = {},
): Observable<ControlEvent> {
  const target = requireElement('screenButton', element);
  requireString('screenButton', 'control', control);
  const look = readStyled('screenButton', options) ? 'button' : undefined;

  return new Observable((subscriber) => {
    let isHeld = false;
    const setHeld = (held: boolean, timeStamp: number): void => {
      if (held === isHeld || subscriber.closed) return;
      isHeld = held;
      showHeld(target, held);
      subscriber.next({ control, value: Number(held), timeStamp });
    };

    dress(subscriber, target, look);
    followFingers(subscriber, target, (finger, timeStamp) => setHeld(!!finger, timeStamp));
    listen(subscriber, target, 'click', (event) => {
      // A click that no pointer made has a `detail` of 0.
      if (event.detail > 0 || isHeld || screenControlOf(event) !== target) return;
      setHeld(true, event.timeStamp);
      setHeld(false, event.timeStamp);
    });
  });
}
