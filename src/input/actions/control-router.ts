import {
  completedChords,
  type ControlPattern,
  DOWN_VALUE,
  parseControl,
  valueFor,
} from '../controls';

/** An analog control within this value is at rest, and its next push may go elsewhere. */
const REST_VALUE = 0.25;
/** A control that was down is up below this value, so that a trembling trigger stays down. */
const UP_VALUE = 0.45;

/**
 * Gives each bound name its value, from the controls that the devices send. A control that goes down
 * as part of a chord belongs to that chord until it comes up, whatever the modifiers do meanwhile.
 *
 *     ControlLeft   -1-------0-------------
 *     KeyS          ----1-------0---1---0--
 *     'Ctrl+S'      ----1----0-------------
 *     'KeyS'        ----------------1---0--
 */
export class ControlRouter {
  /** The value of each name, unless it is at rest. Unbound controls may be bound while held. */
  readonly positions = new Map<string, number>();
  /** The bound chords and directions. */
  #patterns: readonly ControlPattern[] = [];
  /** Each control's value as it was sent, unless it is at rest. */
  #sent = new Map<string, number>();
  /** The controls that are hidden from their own names, each with the chords that it still holds. */
  readonly #taken = new Map<string, readonly ControlPattern[]>();
  /** The controls that any bound name depends on. */
  #used = new Set<string>();

  setNames(names: readonly string[]): void {
    const earlier = this.#patterns;
    this.#patterns = [...new Set(names)]
      .map(parseControl)
      .filter(({ modifiers, sign }) => modifiers.length || sign);
    const parts = this.#patterns.flatMap(({ modifiers, controls }) => [controls, ...modifiers]);
    this.#used = new Set([...names, ...parts.flat()]);
    for (const { name } of earlier) store(this.positions, name, this.sentValue(name));
    this.#derive();
  }

  isUsed(control: string): boolean {
    return this.#used.has(control);
  }

  /** Whether a bound chord needs `modifier` to be down before `control`. */
  isModifierOf(modifier: string, control: string): boolean {
    return this.#patterns.some(
      ({ modifiers, controls }) =>
        controls.includes(control) && modifiers.flat().includes(modifier),
    );
  }

  sentValue(control: string): number {
    return this.#sent.get(control) ?? 0;
  }

  /** @param isHidden - Keeps the control from every name until it is back at rest. */
  set(control: string, value: number, isHidden: boolean): void {
    const previous = this.sentValue(control);
    store(this.#sent, control, value);
    if (!value) this.#taken.delete(control);
    else if (isHidden) this.#taken.set(control, []);
    else if (this.#isNewPush(control, previous, value)) {
      const chords = this.#chordsOf(control, value);
      if (chords.length) this.#taken.set(control, chords);
      else this.#taken.delete(control);
    }
    store(this.positions, control, this.#taken.has(control) ? 0 : value);
    if (this.isUsed(control)) this.#derive();
  }

  /** The names that get a relative control's movement, each with its distance. */
  routeMove(control: string, distance: number): [name: string, distance: number][] {
    const share = (pattern: ControlPattern): [string, number] => [
      pattern.name,
      valueFor(pattern, distance),
    ];
    const chords = this.#chordsOf(control, distance);
    if (chords.length) return chords.map(share);
    const directions = this.#patterns.filter(
      ({ modifiers, controls }) => !modifiers.length && controls.includes(control),
    );
    return [[control, distance], ...directions.map(share)];
  }

  /** A router with the same names and modifiers, on which to try out movement that is still queued. */
  forkForMoves(): ControlRouter {
    const fork = new ControlRouter();
    fork.#patterns = this.#patterns;
    fork.#sent = new Map(this.#sent);
    return fork;
  }

  clear(): void {
    this.positions.clear();
    this.#sent.clear();
    this.#taken.clear();
  }

  #isNewPush(control: string, previous: number, value: number): boolean {
    const from = Math.abs(previous);
    if (from <= REST_VALUE || previous * value < 0) return true;
    // A worn stick may rest further out, and must not stay hidden there.
    return this.#taken.get(control)?.length === 0 && from < UP_VALUE && Math.abs(value) > from;
  }

  #chordsOf(control: string, value: number): readonly ControlPattern[] {
    if (!this.#patterns.length) return this.#patterns;
    const isDown = (modifier: string): boolean => this.sentValue(modifier) >= DOWN_VALUE;
    return completedChords(this.#patterns, control, value, isDown);
  }

  /** Ends the chords that have lost a modifier, and works out the value of each pattern. */
  #derive(): void {
    const isHeld = ({ modifiers }: ControlPattern): boolean =>
      modifiers.every((keys) => keys.some((key) => this.sentValue(key) >= UP_VALUE));
    for (const [control, chords] of this.#taken) this.#taken.set(control, chords.filter(isHeld));

    for (const pattern of this.#patterns) {
      const { name, modifiers, controls } = pattern;
      const giver = controls.find((control) => {
        const chords = this.#taken.get(control);
        return modifiers.length ? chords?.some((chord) => chord.name === name) : !chords;
      });
      // A device of the user's own may send the whole name as one control.
      const own = this.#taken.has(name) ? 0 : this.sentValue(name);
      store(this.positions, name, own || (giver ? valueFor(pattern, this.sentValue(giver)) : 0));
    }
  }
}

function store(values: Map<string, number>, name: string, value: number): void {
  if (value) values.set(name, value);
  else values.delete(name);
}
