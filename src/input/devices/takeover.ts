import type { Subscription } from 'rxjs';
import { listen, onLeave } from './page';
import { isOnDropDown } from './widgets';

/**
 * Calls back whenever the keyboard and the mouse go elsewhere, so that no release would arrive: to
 * another window or tab, or to the browser's context menu, native drag or drop-down list.
 */
export function onTakeover(
  owner: Subscription,
  view: Window,
  handle: (event: Event) => void,
): void {
  const unlessPrevented = (event: Event): void =>
    afterListeners(owner, view, event, () => {
      if (!event.defaultPrevented) handle(event);
    });

  onLeave(owner, view, handle);
  listen(owner, view, 'contextmenu', unlessPrevented);
  listen(owner, view, 'dragstart', unlessPrevented);
  listen(owner, view, 'mousedown', (event) => {
    if (isOnDropDown(event)) unlessPrevented(event);
  });
}

/** Calls back once the page's own listeners have had an event that is now being captured. */
function afterListeners(owner: Subscription, view: Window, event: Event, done: () => void): void {
  const stopWaiting = (): void => {
    clearTimeout(timer);
    view.removeEventListener(event.type, finish);
    owner.remove(stopWaiting);
  };
  const finish = (): void => {
    stopWaiting();
    done();
  };
  // The newest listener on the window runs last. The timer covers an event that is stopped before
  // it bubbles there.
  view.addEventListener(event.type, finish);
  const timer = setTimeout(finish);
  owner.add(stopWaiting);
}
