import { fromEvent, type Subscription } from 'rxjs';

const NOT_FOR_TEXT =
  '[type=button], [type=submit], [type=reset], [type=checkbox], [type=radio], [type=range], ' +
  '[type=color], [type=file]';
const TEXT_FIELD = `textarea, select, input:not(${NOT_FOR_TEXT})`;
const PRESS_KEY = /^(Space|Enter|NumpadEnter)$/;

/**
 * Calls `toggle` on the overlay's key, and keeps from the game the keys that work its controls.
 * Releases always go through, so that no key sticks.
 */
export function watchKeys(host: HTMLElement, key: string, toggle: () => void): Subscription {
  return fromEvent<KeyboardEvent>(window, 'keydown', { capture: true }).subscribe((event) => {
    // Unlike `target`, the path leads into open shadow roots.
    const path = event.composedPath();
    const focused = path[0] as Partial<HTMLElement> | undefined;
    const isTyping = focused?.isContentEditable || focused?.matches?.(TEXT_FIELD);
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    const isPress = PRESS_KEY.test(event.code) && focused?.matches?.('button, summary');
    if (event.code === key && !isTyping && !isShortcut) {
      event.preventDefault();
      event.stopImmediatePropagation();
      if (!event.repeat) toggle();
    } else if (path.includes(host) && (isTyping || isPress || event.code === 'Tab')) {
      event.stopImmediatePropagation();
      // That hides the key from the overlay's field too. This copy stays inside the shadow root.
      const copy = new KeyboardEvent('keydown', { key: event.key, isComposing: event.isComposing });
      if (isTyping) path[0]!.dispatchEvent(copy);
    }
  });
}
