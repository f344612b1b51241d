import { Observable, type Subscription } from 'rxjs';
import { isReservedKey } from '../../internal/util';
import { requireKnownOptions } from '../../internal/validate';
import { type ControlEvent, requireControls } from '../controls';
import { PhantomControlFilter } from './alt-gr';
import { watchClickedWidget } from './clicked-widget';
import { asDevice } from './device';
import { HeldKeys } from './held-keys';
import { markGameChord, modifierOf } from './modifiers';
import { findWindow, listen } from './page';
import { onTakeover } from './takeover';
import { isKeyForWidget } from './widgets';

export interface KeyboardOptions {
  /** Keys that the browser should not act on. Those bound to an action need not be listed. */
  preventDefault?: readonly string[];
}

/**
 * The page's keys, named by `KeyboardEvent.code`: 1 as one goes down, and 0 as it comes up. A key
 * is also released when its keyup cannot arrive, as on a loss of focus or under the context menu.
 * Auto-repeat and typing in a field give nothing. Without a page the stream is empty.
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
    followKeys(subscriber, view, new HeldKeys(subscriber, preventDefault));
  });
  return asDevice(event$);
}

function followKeys(owner: Subscription, view: Window, keys: HeldKeys): void {
  const goesToClickedWidget = watchClickedWidget(owner, view);
  const phantomControl = new PhantomControlFilter(owner, (event) => keys.press(event));
  // Apple's systems report Caps Lock's light, not its key: down as it goes on, and up as it goes off.
  const isToggle = ({ code, key }: KeyboardEvent): boolean =>
    code === 'CapsLock' && key === 'CapsLock' && /^(Mac|iP)/.test(view.navigator.platform);
  const tap = (event: KeyboardEvent): void => {
    keys.press(event);
    keys.release(event.code, event);
  };

  listen(owner, view, 'keydown', (event) => {
    const { code, repeat } = event;
    // Autofill sends a keydown that is no KeyboardEvent.
    if (!code) return;
    if (phantomControl.settle(event)) keys.release('ControlLeft', event);
    keys.releaseLiftedModifiers(event);
    // A fresh press of a held key means that its release was lost.
    if (!repeat) keys.release(code, event);
    // A key that went down in the game stays the game's, though it opens a menu that takes the focus.
    if (isKeyForWidget(event, goesToClickedWidget(event)) && !keys.has(code)) return;
    if (isReservedKey(event)) return;

    if (isToggle(event)) tap(event);
    else if (code === 'ControlLeft' && !keys.has(code)) phantomControl.delay(event);
    else keys.press(event);
    const isShortcut = !modifierOf(event) && keys.isShortcut(event);
    if (keys.isClaimed(code) && !isShortcut) event.preventDefault();
  });

  listen(owner, view, 'keyup', (event) => {
    const { code } = event;
    if (!code) return;
    phantomControl.flush();
    // A button is clicked by the release of Space.
    if (code === 'Space' && keys.isClaimed(code)) event.preventDefault();
    if (isToggle(event) && !isKeyForWidget(event, goesToClickedWidget(event))) tap(event);
    keys.release(code, event);
    keys.releaseLiftedModifiers(event);
    if (event.key === 'Meta') keys.releaseOrdinaryKeys(event);
  });

  for (const type of ['pointerdown', 'pointermove'] as const) {
    listen(owner, view, type, (event) => {
      if (event.isTrusted && event.pointerType === 'mouse') keys.releaseLiftedModifiers(event);
    });
  }
  const noteChord = (event: WheelEvent): void => {
    if (!keys.isShortcut(event)) markGameChord(event);
  };
  listen(owner, view, 'wheel', noteChord, { passive: true });

  onTakeover(owner, view, (event) => {
    phantomControl.flush();
    keys.releaseAll(event);
  });
}
