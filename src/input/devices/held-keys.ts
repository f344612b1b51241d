import type { Observer } from 'rxjs';
import { type ControlEvent, offer } from '../controls';
import { isModifierUp, modifierOf, shortcutModifiersOf } from './modifiers';

interface HeldKey {
  /** Whether the key is kept from the browser. */
  readonly isClaimed: boolean;
  readonly modifier: string | undefined;
}

/** The keys that are down. It emits each press and each release once. */
export class HeldKeys {
  readonly #observer: Observer<ControlEvent>;
  readonly #alwaysClaimed: readonly string[];
  readonly #keys = new Map<string, HeldKey>();

  constructor(observer: Observer<ControlEvent>, alwaysClaimed: readonly string[]) {
    this.#observer = observer;
    this.#alwaysClaimed = alwaysClaimed;
  }

  has(control: string): boolean {
    return this.#keys.has(control);
  }

  /** Whether a key is down, and kept from the browser. */
  isClaimed(control: string): boolean {
    return !!this.#keys.get(control)?.isClaimed;
  }

  /** Whether an event has Control, Alt or Meta down, and the game has not bound that key. */
  isShortcut(event: KeyboardEvent | MouseEvent): boolean {
    const keys = [...this.#keys.values()];
    return shortcutModifiersOf(event).some(
      (name) => !keys.some(({ isClaimed, modifier }) => isClaimed && modifier === name),
    );
  }

  press(event: KeyboardEvent): void {
    const { code: control, timeStamp, repeat } = event;
    if (this.#keys.has(control)) return;
    const press = { control, value: 1, timeStamp, ...(repeat && { alreadyDown: true }) };
    const isClaimed = offer(this.#observer, press, this.#alwaysClaimed);
    this.#keys.set(control, { isClaimed, modifier: modifierOf(event) });
  }

  release(control: string, { timeStamp }: Event): void {
    if (this.#keys.delete(control)) this.#observer.next({ control, value: 0, timeStamp });
  }

  releaseAll(event: Event): void {
    for (const control of this.#keys.keys()) this.release(control, event);
  }

  /**
   * Releases each modifier that the event shows to be up. Its keyup may never come: Windows sends
   * one for two Shift keys, and the system's own shortcuts swallow others.
   */
  releaseLiftedModifiers(event: KeyboardEvent | MouseEvent): void {
    for (const [control, { modifier }] of this.#keys) {
      if (!modifier || !isModifierUp(event, modifier)) continue;
      this.release(control, event);
      if (modifier === 'Meta') this.releaseOrdinaryKeys(event);
    }
  }

  /** For Meta's release: macOS reports no ordinary key's release while Meta is down. */
  releaseOrdinaryKeys(event: Event): void {
    for (const [control, { modifier }] of this.#keys) if (!modifier) this.release(control, event);
  }
}
