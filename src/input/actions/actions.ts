import type { Observable } from 'rxjs';
import type { ActionState, Bindings } from './bindings';
import type { BoundControl, ControlPlace } from './bound-controls';
import type { SavedBinding } from './saved-bindings';

export interface NextControlOptions<Name extends string = string> {
  /** The place that the control is for. A control that does not fit there is passed over. */
  for?: ControlPlace<Name>;
  /** The controls that end the wait with no value; `['Escape']` by default. */
  cancel?: readonly string[];
  /** Whether to take a control, such as only a pad's. The wait goes on after one that is refused. */
  accept?: (control: string) => boolean;
}

/** The player's input as named actions, computed once a tick for all readers. */
export interface Actions<B extends Bindings<B>> {
  /**
   * The state in this tick, as `withActions` gives it to the running timeline. Between ticks, this
   * is the latest tick's state. During a pause no button is `pressed` or `released`.
   */
  readonly current: ActionState<B>;
  /** The current bindings, as plain data. */
  readonly bindings: B;
  /** Every control in the current bindings, with its place: the rows of a menu. */
  readonly controls: readonly BoundControl<keyof B & string>[];
  /** The saved bindings whose action is gone, or is now of another kind. `save` keeps them. */
  readonly unused: readonly SavedBinding[];
  /** Gives an action another binding of the same kind, from the next tick. */
  rebind<Name extends keyof B & string>(name: Name, binding: B[Name]): void;
  /**
   * Puts a control in one place, from the next tick, and keeps the rest of the binding. The index
   * after a button's last source adds a source.
   */
  replace(place: ControlPlace<keyof B & string>, control: string): void;
  /** The other places that share a control with `place`: its present one, or the one given. */
  conflicts(
    place: ControlPlace<keyof B & string>,
    control?: string,
  ): BoundControl<keyof B & string>[];
  /**
   * Waits for the player to choose a key, chord, button or direction, then emits its name and
   * completes. That press reaches neither the actions nor the browser. A cancel control, a newer wait
   * or disposal completes the stream with no value, and unsubscribing ends the wait too.
   *
   *     input           -MouseX-ControlLeft-KeyS
   *     nextControl()   --------------------('Ctrl+KeyS'|)
   *
   * @example
   * actions.nextControl({ for: place }).subscribe((control) => actions.replace(place, control));
   */
  nextControl(options?: NextControlOptions<keyof B & string>): Observable<string>;
  /** The player's own bindings, as a text for the `saved` option of `createActions`. */
  save(): string;
  /**
   * Unsubscribes from the input, and leaves every action at rest. The timeline's disposal does too.
   * A look still gets the mouse's movement so far, in one more tick.
   */
  dispose(): void;
}
