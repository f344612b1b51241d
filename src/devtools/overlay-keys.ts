import type { Subscription } from 'rxjs';
import { listen } from '../input/page';
import { isKeyForWidget } from '../input/widgets';

/**
 * Calls `toggle` on the overlay's key, and keeps from the game the keys that work its controls.
 * Releases always go through, so that no key sticks.
 */
export function watchKeys(
  owner: Subscription,
  view: Window,
  host: HTMLElement,
  key: string,
  toggle: () => void,
): void {
  listen(owner, view, 'keydown', (event) => {
    const isForWidget = isKeyForWidget(event);
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (event.code === key && !isForWidget && !isShortcut) {
      event.preventDefault();
      event.stopImmediatePropagation();
      if (!event.repeat) toggle();
    } else if ((isForWidget || event.code === 'Tab') && event.composedPath().includes(host)) {
      event.stopImmediatePropagation();
    }
  });
}
