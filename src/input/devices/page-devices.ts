import { EMPTY, merge, type Observable } from 'rxjs';
import type { ControlEvent } from '../controls';
import { asDevice } from './device';
import { keyboard } from './keyboard';
import { findWindow, type PageElement } from './page';
import { pointer } from './pointer';

/**
 * The default input: the keyboard, the pointer and the given gamepads.
 *
 * @param surface - Where the pointer counts. By default it is the whole page, if there is one.
 */
export function pageDevices(
  pad$: Observable<ControlEvent>,
  surface: PageElement | undefined = findWindow()?.document.documentElement,
): Observable<ControlEvent> {
  return asDevice(merge(keyboard(), surface ? pointer(surface) : EMPTY, pad$));
}
