import {
  distinctUntilChanged,
  firstValueFrom,
  fromEvent,
  map,
  merge,
  type Observable,
  startWith,
} from 'rxjs';
import { type PageElement, requireElement } from './page';

/** Whether the pointer is locked to an element: now, and at each change. */
export interface PointerLock extends Observable<boolean> {
  /**
   * Asks for the lock, and resolves to whether it was given. Call this from a click or a key press.
   */
  request(): Promise<boolean>;
  /** Gives the lock up, if this element has it. */
  exit(): void;
}

/**
 * Hides the cursor for mouse look, so that 'MouseX' and 'MouseY' go on past the screen's edge.
 *
 * @example
 * const lock = pointerLock(canvas);
 * canvas.onclick = () => lock.request();
 * lock.subscribe((locked) => (locked ? world.resume('unlocked') : world.pause('unlocked')));
 */
export function pointerLock(element: PageElement): PointerLock {
  const surface = requireElement('pointerLock', element);
  const page = surface.ownerDocument;
  const isLocked = (): boolean =>
    (surface.getRootNode() as Document | ShadowRoot).pointerLockElement === surface;

  const request = async (): Promise<boolean> => {
    try {
      // Browsers that return no promise answer with an event.
      await (surface.requestPointerLock() ?? lockOutcome(page));
    } catch {
      // A refusal is ordinary: phones have no lock, and there is a wait after Escape.
    }
    return isLocked();
  };
  const exit = (): void => {
    if (isLocked()) page.exitPointerLock();
  };

  const change$ = fromEvent(page, 'pointerlockchange');
  const locked$ = change$.pipe(startWith(undefined), map(isLocked), distinctUntilChanged());
  return Object.assign(locked$, { request, exit });
}

function lockOutcome(page: Document): Promise<unknown> {
  return firstValueFrom(
    merge(fromEvent(page, 'pointerlockchange'), fromEvent(page, 'pointerlockerror')),
  );
}
