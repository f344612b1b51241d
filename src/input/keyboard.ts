import { Observable } from 'rxjs';
import { requireKnownOptions } from '../internal/known-options';
import { offer, requireControls } from './claim';
import type { ControlEvent } from './control-event';
import { asDevice } from './device';
import { findWindow, listen, onLeave } from './page';
import { isKeyForWidget } from './widgets';

export interface KeyboardOptions {
  /** Keys that the browser should not act on. Those bound to an action need not be listed. */
  preventDefault?: readonly string[];
}

const MODIFIER = /^(Shift|Control|Alt|Meta)/;

/**
 * The page's keys, named by `KeyboardEvent.code`: 1 as one goes down, and 0 as it comes up or the
 * page loses focus. Auto-repeat and typing in a field give nothing. Without a page it is empty.
 *
 *     the page     -down-repeat-repeat-blur-up-
 *     keyboard()   -1------------------0-------
 */
export function keyboard(options: KeyboardOptions = {}): Observable<ControlEvent> {
  requireKnownOptions('keyboard', options, ['preventDefault']);
  const { preventDefault = [] } = options;
  requireControls('keyboard', 'preventDefault', preventDefault);

  const event$ = new Observable<ControlEvent>((subscriber) => {
    const view = findWindow();
    if (!view) return subscriber.complete();
    /** The keys that are down, and whether each is kept from the browser. */
    const held = new Map<string, boolean>();

    const release = (control: string, { timeStamp }: Event): void => {
      if (held.delete(control)) subscriber.next({ control, value: 0, timeStamp });
    };

    listen(subscriber, view, 'keydown', (event) => {
      const { code: control, timeStamp, repeat } = event;
      if (!control || isKeyForWidget(event)) return;
      // A fresh press of a held key means that its release was lost.
      if (!repeat) release(control, event);
      if (!held.has(control)) {
        const press = { control, value: 1, timeStamp, ...(repeat && { alreadyDown: true }) };
        held.set(control, offer(subscriber, press, preventDefault));
      }
      if (held.get(control) && !isShortcut(event)) event.preventDefault();
    });

    listen(subscriber, view, 'keyup', (event) => {
      release(event.code, event);
      // macOS reports no other key's release while Meta is down.
      if (event.key !== 'Meta') return;
      for (const control of held.keys()) if (!MODIFIER.test(control)) release(control, event);
    });

    onLeave(subscriber, view, (event) => {
      for (const control of held.keys()) release(control, event);
    });
  });
  return asDevice(event$);
}

function isShortcut({ ctrlKey, metaKey, altKey, code }: KeyboardEvent): boolean {
  return (ctrlKey || metaKey || altKey) && !MODIFIER.test(code);
}
