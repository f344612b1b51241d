import { fromEvent, type Subscription } from 'rxjs';
import { reserveKeys } from '../../internal/util';
import { keyHandlerOf } from '../widgets';

const NOT_FOR_TEXT =
  '[type=button], [type=submit], [type=reset], [type=checkbox], [type=radio], [type=range], ' +
  '[type=color], [type=file]';
const TEXT_FIELD = `textarea, select, input:not(${NOT_FOR_TEXT})`;
const PRESS_KEY = /^(Space|Enter|NumpadEnter)$/;

/**
 * Calls `toggle` on the overlay's key, and hides from the game the keys that operate the overlay's
 * controls. Releases always reach the game, so that no key sticks.
 */
export function watchKeys(host: HTMLElement, key: string, toggle: () => void): Subscription {
  const isToggle = (event: KeyboardEvent): boolean =>
    event.code === key && !isTyping(event) && !(event.ctrlKey || event.metaKey || event.altKey);
  const operatesControl = (event: KeyboardEvent): boolean => {
    const isPress = PRESS_KEY.test(event.code) && focusOf(event)?.matches?.('button, summary');
    const isUsed = isTyping(event) || !!isPress || event.code === 'Tab';
    return (isUsed || !!keyHandlerOf(event)) && event.composedPath().includes(host);
  };

  const watch = fromEvent<KeyboardEvent>(window, 'keydown', { capture: true }).subscribe(
    (event) => {
      if (isToggle(event)) {
        event.preventDefault();
        event.stopImmediatePropagation();
        if (!event.repeat) toggle();
      } else if (operatesControl(event)) {
        event.stopImmediatePropagation();
        const handle = keyHandlerOf(event);
        if (handle) {
          event.preventDefault();
          return handle(event);
        }
        // Stopping the event hides it from the overlay's text field too. The field gets a copy,
        // which stays inside the shadow root.
        const copy = new KeyboardEvent('keydown', {
          key: event.key,
          isComposing: event.isComposing,
        });
        if (isTyping(event)) focusOf(event)?.dispatchEvent?.(copy);
      }
    },
  );
  watch.add(reserveKeys((event) => isToggle(event) || operatesControl(event)));
  return watch;
}

/** The focused element. Unlike `target`, the event's path leads into open shadow roots. */
function focusOf(event: KeyboardEvent): Partial<HTMLElement> | undefined {
  return event.composedPath()[0];
}

function isTyping(event: KeyboardEvent): boolean {
  const focused = focusOf(event);
  return !!(focused?.isContentEditable || focused?.matches?.(TEXT_FIELD));
}
