import type { Subscription } from 'rxjs';
import { POINTER_AXES } from '../controls';
import { listen } from './page';
import { isOnDraggable, isOnScroller, isOnWidget } from './widgets';

/** The controls that follow a pointer's movement, which ends when the browser takes the pointer. */
const DRAG_CONTROLS = ['MouseLeft', 'MouseX', 'MouseY', ...POINTER_AXES];

export interface PointerClaims {
  /** Whether the game kept this control's latest press or movement from the browser. */
  isClaimed(control: string): boolean;
  isTouching(): boolean;
}

/**
 * Keeps the browser's own gestures from taking a pointer that the game uses: the context menu, the
 * drag of an image or a selection, the middle button's autoscroll, and the pan of a finger or a pen.
 */
export function keepFromBrowser(
  owner: Subscription,
  surface: HTMLElement,
  claims: PointerClaims,
): void {
  const claimsAny = (...controls: string[]): boolean =>
    controls.some((control) => claims.isClaimed(control));
  const preventIf = <Type extends 'contextmenu' | 'dragstart' | 'mousedown' | 'touchmove'>(
    type: Type,
    isGames: (event: WindowEventMap[Type]) => boolean,
  ): void =>
    listen(owner, surface, type, (event) => {
      if (event.cancelable && !isOnWidget(event, surface) && isGames(event)) event.preventDefault();
    });

  preventIf('dragstart', (event) => claimsAny(...DRAG_CONTROLS) && !isOnDraggable(event));
  preventIf('mousedown', ({ button }) => button === 1 && claimsAny('MouseMiddle'));
  // A finger that rests opens the context menu too.
  preventIf(
    'contextmenu',
    () => claimsAny('MouseRight') || (claims.isTouching() && claimsAny('Touch', ...POINTER_AXES)),
  );
  preventIf('touchmove', (event) => {
    if (claims.isTouching() && claimsAny('Touch')) return true;
    // A touch without a finger is a pen, which counts as a mouse.
    const controls = claims.isTouching() ? POINTER_AXES : DRAG_CONTROLS;
    return claimsAny(...controls) && !isOnScroller(event, surface);
  });
}
