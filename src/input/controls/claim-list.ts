import { claim, EVERY_CONTROL } from './claim';
import type { ControlEvent } from './control-event';
import { isPointing, modifierWordOf } from './control-names';
import { completedChords, type ControlPattern, DOWN_VALUE, parseControl } from './control-pattern';

/**
 * The names that a reader keeps from the browser. The browser cannot wait for a tick, so the list
 * follows the chords' modifiers by itself, as events arrive.
 */
export class ClaimList {
  #chords: readonly ControlPattern[] = [];
  /** The controls that are claimed whatever else is down. */
  #plain = new Set<string>();
  #wheelModifiers = new Set<string>();
  readonly #down = new Set<string>();

  constructor(names: readonly string[] = []) {
    this.set(names);
  }

  set(names: readonly string[]): void {
    const patterns = names.map(parseControl);
    const modifiersOf = (chords: readonly ControlPattern[]): string[] =>
      chords.flatMap(({ modifiers }) => modifiers.flat());
    this.#chords = patterns.filter(({ modifiers }) => modifiers.length);
    this.#wheelModifiers = new Set(
      modifiersOf(this.#chords.filter(({ controls }) => controls.includes('Wheel'))),
    );
    this.#plain = new Set([
      ...names,
      ...patterns.flatMap(({ modifiers, controls }) => (modifiers.length ? [] : controls)),
      // A claim of Control itself would take Ctrl+R from the browser in a game that binds R.
      ...modifiersOf(this.#chords).filter((control) => !modifierWordOf(control)),
    ]);
  }

  /** Takes every event as it arrives, and claims those that the list covers. */
  receive(event: ControlEvent): void {
    const { control, value } = event;
    if (value >= DOWN_VALUE) this.#down.add(control);
    else this.#down.delete(control);

    const isChord =
      (this.#plain.has(EVERY_CONTROL) && !isPointing(control)) ||
      (this.#chords.length > 0 &&
        completedChords(this.#chords, control, value, (each) => this.#down.has(each)).length > 0);
    if (isChord) claim(event, 'chord');
    if (isChord || this.#plain.has(control)) claim(event);
    if (this.#wheelModifiers.has(control)) claim(event, 'wheel');
  }
}
