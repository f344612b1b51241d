import { noop, Observable, type Subscriber } from 'rxjs';
import type { TimeSource } from '../../loop/core';
import { type Actions, type Binding, type Bindings, controlsOf, createActions } from '../actions';
import { announcedClaims, type ControlEvent } from '../controls';
import { asDevice, isPadControl } from '../devices';

/** What all the seats of a game have in common. */
export interface SeatContext {
  readonly time: TimeSource;
  /** Whether the input is known to have no controls of the user's own. */
  readonly onlyDevices: boolean;
  onRebind(): void;
}

/**
 * A place for one player, which keeps its bindings while it is empty. Here a **key** is any control
 * that is not a pad's: there is only one of each, so the seats must share the keys out.
 */
export class Seat<B extends Bindings<B>> {
  readonly index: number;
  bindings: B;
  /** What the seat's actions keep from the browser. */
  claims: readonly string[] = [];
  bindsPad = false;
  readonly #context: SeatContext;
  /** The keys that this seat's defaults only repeat from an earlier seat's. */
  readonly #repeated: ReadonlySet<string>;
  #bound: ReadonlySet<string> = new Set();
  #buttons: ReadonlySet<string> = new Set();
  #keys: readonly string[] = [];

  /** @param defaults - The default bindings of every seat. */
  constructor(context: SeatContext, defaults: readonly B[], index: number) {
    this.index = index;
    this.#context = context;
    this.bindings = defaults[index]!;
    const earlier = new Set(defaults.slice(0, index).flatMap((each) => controlsIn(each)));
    // Making the actions checks the bindings now, and not when somebody joins.
    this.createActions(noop).dispose();
    this.#repeated = new Set(controlsIn(this.bindings).filter((each) => earlier.has(each)));
  }

  /** Whether the seat has a part of the keyboard. */
  get hasKeys(): boolean {
    return this.index === 0 || this.#keys.some((key) => this.owns(key));
  }

  binds(control: string): boolean {
    return this.#bound.has(control);
  }

  bindsAsButton(control: string): boolean {
    return this.#buttons.has(control);
  }

  /** Whether a key is this seat's own. */
  owns(key: string): boolean {
    return this.#bound.has(key) && !this.#repeated.has(key);
  }

  /**
   * Makes the actions of a player in this seat, and follows their rebinding.
   *
   * @param connect - Gets the subscriber through which the actions take their events.
   */
  createActions(connect: (input: Subscriber<ControlEvent>) => void): Actions<B> {
    let actions: Actions<B> | undefined;
    const input = new Observable<ControlEvent>((subscriber) => {
      connect(subscriber);
      // The actions announce their controls now, and again after each rebinding.
      return announcedClaims()?.subscribe((claims) => {
        this.claims = claims;
        if (actions) this.#setBindings(actions.bindings);
      });
    });
    const { time, onlyDevices } = this.#context;
    actions = createActions(time, this.bindings, { input: onlyDevices ? asDevice(input) : input });
    this.#setBindings(actions.bindings);
    return actions;
  }

  #setBindings(bindings: B): void {
    const controls = controlsIn(bindings);
    this.bindings = bindings;
    this.#bound = new Set(controls);
    this.#buttons = new Set(controlsIn(bindings, 'button'));
    this.bindsPad = controls.some(isPadControl);
    this.#keys = controls.filter((each) => !isPadControl(each));
    this.#context.onRebind();
  }
}

function controlsIn<B extends Bindings<B>>(bindings: B, kind?: Binding['kind']): string[] {
  return Object.values<Binding>(bindings)
    .filter((binding) => !kind || binding.kind === kind)
    .flatMap(controlsOf);
}
