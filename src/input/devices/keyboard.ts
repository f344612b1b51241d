import { Observable, type Observer, type Subscription } from 'rxjs';
import { isReservedKey } from '../../internal/util';
import { requireKnownOptions } from '../../internal/validate';
import {
  type ClaimKind,
  ClaimList,
  collectClaims,
  type ControlEvent,
  requireControls,
  watchChoosing,
} from '../controls';
import { PhantomControlFilter } from './alt-gr';
import { watchClickedWidget } from './clicked-widget';
import { asDevice } from './device';
import {
  isModifierUp,
  markGameChord,
  modifierOf,
  plainModifiersOf,
  shortcutModifiersOf,
} from './modifiers';
import { findWindow, listen } from './page';
import { onTakeover } from './takeover';
import { isKeyForWidget, isTyping } from './widgets';

export interface KeyboardOptions {
  /** Keys and chords that the browser should not act on. Those bound to an action need not be listed. */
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
  const isChoosing = watchChoosing(owner);
  // A player who reached a "Rebind" button with Tab must be able to choose Space or Enter.
  const isForWidget = (event: KeyboardEvent): boolean =>
    isKeyForWidget(event, goesToClickedWidget(event)) && (!isChoosing() || isTyping(event));
  const phantomControl = new PhantomControlFilter(owner, (event) => keys.press(event));
  // Apple's systems report Caps Lock's light, not its key: down as it goes on, and up as it goes
  // off.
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
    // A key that went down in the game stays the game's, even if it opens a menu that takes the
    // focus.
    if (isForWidget(event) && !keys.has(code)) return;
    if (isReservedKey(event)) return;

    if (!modifierOf(event)) keys.holdMissedModifiers(event);
    if (isToggle(event)) tap(event);
    else if (code === 'ControlLeft' && !keys.has(code)) phantomControl.delay(event);
    else keys.press(event);
    const isShortcut = !modifierOf(event) && keys.isShortcut(event);
    if (keys.isClaimed(code, isShortcut ? 'chord' : 'control')) event.preventDefault();
  });

  listen(owner, view, 'keyup', (event) => {
    const { code } = event;
    if (!code) return;
    phantomControl.flush();
    // A button is clicked by the release of Space.
    if (code === 'Space' && keys.isClaimed(code)) event.preventDefault();
    if (isToggle(event) && !isForWidget(event)) tap(event);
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

interface HeldKey {
  /** What the key's press keeps from the browser. */
  readonly claims: readonly ClaimKind[];
  readonly modifier: string | undefined;
}

/** The keys that are down. Emits each press and each release once. */
class HeldKeys {
  readonly #observer: Observer<ControlEvent>;
  readonly #alwaysClaimed: ClaimList;
  readonly #keys = new Map<string, HeldKey>();

  constructor(observer: Observer<ControlEvent>, alwaysClaimed: readonly string[]) {
    this.#observer = observer;
    this.#alwaysClaimed = new ClaimList(alwaysClaimed);
  }

  has(control: string): boolean {
    return this.#keys.has(control);
  }

  /** Whether a key is down, and kept from the browser. */
  isClaimed(control: string, kind: ClaimKind = 'control'): boolean {
    return !!this.#keys.get(control)?.claims.includes(kind);
  }

  /** Whether an event has Control, Alt or Meta down, and the game has not bound that key. */
  isShortcut(event: KeyboardEvent | MouseEvent): boolean {
    const keys = [...this.#keys.values()].filter(
      ({ claims }) =>
        claims.includes('control') || (event.type === 'wheel' && claims.includes('wheel')),
    );
    return shortcutModifiersOf(event).some(
      (name) => !keys.some(({ modifier }) => modifier === name),
    );
  }

  press(event: KeyboardEvent): void {
    const { code: control, timeStamp, repeat } = event;
    if (this.#keys.has(control)) return;
    const press = { control, value: 1, timeStamp, ...(repeat && { alreadyDown: true }) };
    this.#keys.set(control, { claims: this.#emit(press), modifier: modifierOf(event) });
  }

  /**
   * Holds each modifier that the event shows to be down, but whose keydown went to another window or
   * to a field. The event does not tell the side, so the left key stands for both.
   */
  holdMissedModifiers(event: KeyboardEvent): void {
    for (const modifier of plainModifiersOf(event)) {
      const control = `${modifier}Left`;
      const isHeld = [...this.#keys.values()].some((key) => key.modifier === modifier);
      if (isHeld || this.#keys.has(control)) continue;
      const claims = this.#emit({
        control,
        value: 1,
        timeStamp: event.timeStamp,
        alreadyDown: true,
      });
      this.#keys.set(control, { claims, modifier });
    }
  }

  release(control: string, { timeStamp }: Event): void {
    if (this.#keys.delete(control)) this.#emit({ control, value: 0, timeStamp });
  }

  releaseAll({ timeStamp }: Event): void {
    for (const control of this.#keys.keys()) {
      this.#keys.delete(control);
      this.#emit({ control, value: 0, timeStamp, interrupted: true });
    }
  }

  /**
   * Releases each modifier that the event shows to be up. A modifier's keyup may never come:
   * Windows sends one for two Shift keys, and the system's own shortcuts swallow others.
   */
  releaseLiftedModifiers(event: KeyboardEvent | MouseEvent): void {
    for (const [control, { modifier }] of this.#keys) {
      if (!modifier || !isModifierUp(event, modifier)) continue;
      this.release(control, event);
      if (modifier === 'Meta') this.releaseOrdinaryKeys(event);
    }
  }

  /** Call on Meta's release, because macOS reports no ordinary key's release while Meta is down. */
  releaseOrdinaryKeys(event: Event): void {
    for (const [control, { modifier }] of this.#keys) if (!modifier) this.release(control, event);
  }

  #emit(event: ControlEvent): readonly ClaimKind[] {
    return collectClaims(event.control, () => {
      this.#alwaysClaimed.receive(event);
      this.#observer.next(event);
    });
  }
}
