import {
  type ControlEvent,
  directionOf,
  DOWN_VALUE,
  isDeviceAxis,
  isPointing,
  isRelative,
  MODIFIER_KEYS,
  modifierWordOf,
  parseControl,
} from '../controls';

/** The buttons that a pad's player holds to make a chord. */
const PAD_MODIFIERS = ['PadLB', 'PadRB', 'PadLT', 'PadRT'];

/**
 * Finds the control that a player chooses, in the events that follow a prompt. A control counts once
 * it has moved half its travel away from its rest, so drift and what was held before do not. A
 * modifier may begin a chord, so by itself it counts only as it comes up.
 *
 *     events   -PadLeftX 0.2--MouseX--ControlLeft--KeyS-------
 *     chosen   ------------------------------------'Ctrl+KeyS'
 */
export class ControlChoice {
  /** Set once the player has decided. A cancellation has no `control`, and `error` is from `accept`. */
  outcome: { readonly control?: string; readonly error?: unknown } | undefined;
  readonly #cancel: readonly string[];
  readonly #accept: (control: string) => boolean;
  /** The value nearest to rest that each control has had since it last counted. */
  readonly #rests = new Map<string, number>();
  /** The modifiers that have gone down since the prompt, in order. */
  #modifiers: string[] = [];
  /** Whether nothing has followed the latest modifier, so that a release chooses it. */
  #isModifierLast = false;

  constructor(cancel: readonly string[], accept: (control: string) => boolean) {
    this.#cancel = cancel;
    this.#accept = accept;
  }

  /** Takes a control's change, and returns whether to hide the control from the game. */
  see({ control, value, alreadyDown, interrupted }: ControlEvent, previous: number): boolean {
    if (this.outcome || isPointing(control)) return false;
    if (isRelative(control)) {
      if (value && !alreadyDown) this.#press(directionOf(control, value));
      return true;
    }

    const known = this.#rests.get(control) ?? previous;
    const rest = known * value < 0 ? 0 : known;
    const travel = Math.abs(value) - Math.abs(rest);
    const isPush = travel >= DOWN_VALUE && !alreadyDown;
    this.#rests.set(control, travel < 0 || isPush || alreadyDown ? value : rest);

    if (isPush) {
      this.#press(isDeviceAxis(control) || value < 0 ? directionOf(control, value) : control);
    } else if (value < DOWN_VALUE / 2 && this.#modifiers.includes(control)) {
      if (interrupted) this.#isModifierLast = false;
      this.#releaseModifier(control);
    }
    // What the player has held since before the prompt stays in the game until its release.
    return isPush || Math.abs(previous) < DOWN_VALUE;
  }

  #press(control: string): void {
    if (this.#cancel.includes(control)) {
      this.outcome = {};
      return;
    }
    this.#isModifierLast = !!modifierWordOf(control) || PAD_MODIFIERS.includes(control);
    if (!this.#isModifierLast) this.#choose(this.#modifiers, control);
    else if (!this.#modifiers.includes(control)) this.#modifiers.push(control);
  }

  #releaseModifier(control: string): void {
    if (this.#isModifierLast) this.#choose(this.#modifiers.slice(0, -1), this.#modifiers.at(-1)!);
    this.#isModifierLast = false;
    this.#modifiers = this.#modifiers.filter((each) => each !== control);
  }

  #choose(modifiers: readonly string[], last: string): void {
    const words = Object.keys(MODIFIER_KEYS).filter(
      (word) =>
        word !== modifierWordOf(last) && modifiers.some((key) => modifierWordOf(key) === word),
    );
    const buttons = PAD_MODIFIERS.filter((button) => modifiers.includes(button));
    const chord = [...words, ...buttons, last].join('+');
    // A control of the user's own cannot be part of a chord.
    const control = parseControl(chord).modifiers.length ? chord : last;
    try {
      if (this.#accept(control)) this.outcome = { control };
    } catch (error) {
      this.outcome = { error };
    }
  }
}
