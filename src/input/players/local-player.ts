import { type Observable, ReplaySubject, type Subscriber } from 'rxjs';
import { runnerOf, type TimelineNode } from '../../loop/core';
import type { Actions, Bindings } from '../actions';
import type { ControlEvent } from '../controls';
import { isPadControl, type RumbleOptions, rumblePad, updateMotors } from '../devices';
import type { Seat } from './seat';

/** An analog button that joined the game counts again once it has been below this value. */
const RESTING_VALUE = 0.1;

/** One player at this screen, from joining until leaving. */
export interface LocalPlayer<B extends Bindings<B>> {
  /** The player's place in the list of bindings, from 0. */
  readonly seat: number;
  /** The player's own actions, for `withActions` and for rebinding. They end when the player leaves. */
  readonly actions: Actions<B>;
  /** The `Gamepad.index` of the player's pad, if the player has one now. */
  readonly pad: number | undefined;
  /** False from the unplugging of the player's pad, until they have a pad or press one of their keys. */
  readonly connected: boolean;
  /** Emits once and completes: when the player leaves, or when the players are disposed. */
  readonly left$: Observable<void>;
  /**
   * Shakes whichever pad the player has, while subscribed. See {@link rumble}. The duration counts
   * in the players' time.
   */
  rumble(options?: RumbleOptions): Observable<never>;
  /** Frees the player's seat and pad. The seat keeps its bindings for the next player. */
  leave(): void;
}

/** A pad, as the events have shown it. */
export interface Pad {
  readonly index: number;
  /** The value of the pad's 'Connected' control. Pads of one model have the same. */
  readonly model: number;
}

export class SeatedPlayer<B extends Bindings<B>> implements LocalPlayer<B> {
  readonly place: Seat<B>;
  readonly actions: Actions<B>;
  readonly left$: Observable<void>;
  pad: number | undefined;
  connected = true;
  /** The pad that was unplugged from this player, until they have a pad again. */
  lostPad: Pad | undefined;
  /** Whether the player has pressed anything. One whom the game itself has seated has not. */
  hasPlayed = false;
  readonly #node: TimelineNode;
  readonly #onLeave: () => void;
  readonly #left = new ReplaySubject<void>(1);
  /** The controls that the actions have been told are down. */
  readonly #held = new Set<string>();
  /** The buttons that are kept from the actions until their release. */
  readonly #ignored = new Set<string>();
  #input: Subscriber<ControlEvent> | undefined;

  constructor(node: TimelineNode, place: Seat<B>, onLeave: () => void) {
    this.#node = node;
    this.place = place;
    this.#onLeave = onLeave;
    this.left$ = this.#left.asObservable();
    this.actions = place.createActions((input) => (this.#input = input));
  }

  get seat(): number {
    return this.place.index;
  }

  rumble(options: RumbleOptions = {}): Observable<never> {
    return rumblePad(this.#node, () => this.pad, options);
  }

  leave(): void {
    this.#onLeave();
  }

  /** Gives the actions an event, whose control has no pad's number. */
  send(event: ControlEvent): void {
    const { control, value } = event;
    if (this.#ignored.has(control)) {
      if (value < RESTING_VALUE) this.#ignored.delete(control);
      return;
    }
    if (value) this.#held.add(control);
    else this.#held.delete(control);
    this.#input?.next(event);
  }

  /** Whether the player must hear of this control's release, whoever has the control by then. */
  awaitsRelease(control: string): boolean {
    return this.#held.has(control) || this.#ignored.has(control);
  }

  ignoreUntilReleased(button: string): void {
    this.#ignored.add(button);
  }

  /** Takes the player's pad away, and releases its controls. */
  losePad(pad: Pad): void {
    this.pad = undefined;
    this.lostPad = pad;
    this.connected = false;
    for (const control of [...this.#ignored, ...this.#held]) {
      if (isPadControl(control)) this.send({ control, value: 0 });
    }
  }

  /** Passes the input's error to the readers of the actions. */
  fail(error: unknown): void {
    this.#input?.error(error);
  }

  end(): void {
    this.pad = undefined;
    updateMotors(runnerOf(this.#node));
    this.actions.dispose();
    this.#left.next();
    this.#left.complete();
  }
}
