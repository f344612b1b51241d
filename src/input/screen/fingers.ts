import type { Subscription } from 'rxjs';
import { listen, onTakeover, screenControlOf } from '../devices';

/** Where a finger, a pen or the mouse is, in the viewport's CSS pixels. */
export type Finger = Pick<PointerEvent, 'clientX' | 'clientY'>;

/**
 * Follows the pointers that go down on an element, wherever they move, until `owner` closes. Every
 * pointer is lifted when its release may not arrive, or when the element leaves the screen.
 *
 * @param onChange - Gets the pointer that has been down longest, or undefined after the last.
 */
export function followFingers(
  owner: Subscription,
  element: HTMLElement,
  onChange: (first: Finger | undefined, timeStamp: number) => void,
): void {
  const view = element.ownerDocument.defaultView!;
  const fingers = new Map<number, Finger>();

  // An element that is removed or hidden gets no event, but it does stop intersecting.
  const presence = new view.IntersectionObserver(([entry]) => {
    if (!element.getClientRects().length) liftAll({ timeStamp: entry!.time });
  });
  owner.add(() => presence.disconnect());

  const report = ({ timeStamp }: Pick<Event, 'timeStamp'>): void => {
    const [first] = fingers.values();
    if (!first) presence.disconnect();
    onChange(first, timeStamp);
  };
  const place = (event: PointerEvent): void => {
    fingers.set(event.pointerId, { clientX: event.clientX, clientY: event.clientY });
    report(event);
  };
  const lift = (event: PointerEvent): void => {
    if (fingers.delete(event.pointerId)) report(event);
  };
  const liftAll = (cause: Pick<Event, 'timeStamp'>): void => {
    if (!fingers.size) return;
    fingers.clear();
    report(cause);
  };

  listen(owner, element, 'pointerdown', (event) => {
    if (event.button !== 0 || screenControlOf(event) !== element) return;
    if (element.matches(':disabled')) return;
    // The press moves no focus by itself, and a game in a frame needs the focus for its keys.
    if (!view.document.hasFocus()) view.focus();
    capture(element, event.pointerId);
    presence.observe(element);
    place(event);
  });
  listen(owner, view, 'pointermove', (event) => {
    if (!fingers.has(event.pointerId)) return;
    // While another of the mouse's buttons is down, the left one's release comes as a move.
    if (event.pointerType === 'mouse' && !(event.buttons & 1)) lift(event);
    else place(event);
  });
  listen(owner, view, 'pointerup', lift);
  listen(owner, view, 'pointercancel', lift);
  onTakeover(owner, view, liftAll);

  // These would move the focus, select text, zoom on a double tap, or open a menu on a long press.
  for (const type of ['mousedown', 'touchstart', 'contextmenu', 'dragstart'] as const) {
    listen(owner, element, type, (event) => {
      if (event.cancelable) event.preventDefault();
    });
  }
}

/** Keeps a pointer's events on the element, where `pointer()` leaves them out. */
function capture(element: HTMLElement, pointerId: number): void {
  try {
    element.setPointerCapture(pointerId);
  } catch (error) {
    // A locked pointer cannot be captured, nor can one that a script has made up.
    if (!/^(InvalidState|NotFound)Error$/.test((error as Error).name)) throw error;
  }
}
