import { noop, Observable, type Subscriber } from 'rxjs';
import { describe } from '../../internal/validate';
import type { TimeSource } from '../../loop/core';
import { type Actions, type Binding, type Bindings, createActions, namesOf } from '../actions';
import {
  announcedClaims,
  type ControlEvent,
  type ControlPattern,
  EVERY_CONTROL,
  parseControl,
} from '../controls';
import { asDevice, isPadControl, parsePadControl } from '../devices';

/** What all the seats of a game have in common. */
export interface SeatContext<B extends Bindings<B>> {
  readonly time: TimeSource;
  /** The default bindings of every seat. */
  readonly defaults: readonly B[];
  /** Whether the input is known to have no controls of the user's own. */
  readonly onlyDevices: boolean;
  /** Called after a change of any seat's `claims`. */
  onClaims(): void;
}

/**
 * A place for one player, which keeps its bindings while it is empty. Here a **key** is any control
 * that is not a pad's: there is only one of each, so the seats must share the keys out.
 */
export class Seat<B extends Bindings<B>> {
  readonly index: number;
  /** What the seat's actions keep from the browser. */
  claims: readonly string[] = [];
  bindsPad = false;
  /** Whether the seat has a part of the keyboard. */
  hasKeys = false;
  readonly #context: SeatContext<B>;
  /** The controls and chords that this seat's defaults only repeat from an earlier seat's. */
  #repeated: ReadonlySet<string> = new Set();
  /** The text of `actions.save()`. */
  #saved: string | null | undefined;
  /** The controls that are bound by themselves, and those of them that are bound to a button. */
  #bound: ReadonlySet<string> = new Set();
  #buttons: ReadonlySet<string> = new Set();
  /** The keys in the seat's own chords. */
  #chordKeys: ReadonlySet<string> = new Set();

  constructor(context: SeatContext<B>, index: number, saved: string | null | undefined) {
    this.index = index;
    this.#context = context;
    this.#saved = saved;
    // Making the actions checks the bindings now, and not when somebody joins.
    const probe = this.createActions(noop);
    probe.dispose();

    const identifyAll = (bindings: B): string[] => patternsIn(bindings).map(identify);
    const earlier = new Set(context.defaults.slice(0, index).flatMap(identifyAll));
    const names = identifyAll(context.defaults[index]!);
    for (const name of names) refusePadNumber(index, name);
    this.#repeated = new Set(names.filter((name) => earlier.has(name)));
    this.#readBindings(probe);
  }

  /** Whether the seat's player is waiting in `nextControl`. */
  get isChoosing(): boolean {
    return this.claims.includes(EVERY_CONTROL);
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

  /** Whether one of the seat's chords needs a key, which may be another seat's own. */
  hasInChord(key: string): boolean {
    return this.#chordKeys.has(key);
  }

  /**
   * Makes the actions of a player in this seat, and follows their rebinding.
   *
   * @param connect - Gets the subscriber through which the actions take their events.
   */
  createActions(connect: (input: Subscriber<ControlEvent>) => void): Actions<B> {
    const { time, defaults, onlyDevices } = this.#context;
    let isMade = false;
    const input = new Observable<ControlEvent>((subscriber) => {
      connect(subscriber);
      // The actions announce their controls now, and again after each rebinding.
      subscriber.add(
        announcedClaims()?.subscribe((claims) => {
          if (isMade) this.#readBindings(actions);
          this.#setClaims(claims);
        }),
      );
      return () => this.#setClaims(this.claims.filter((name) => name !== EVERY_CONTROL));
    });
    const actions = createActions(time, defaults[this.index]!, {
      input: onlyDevices ? asDevice(input) : input,
      saved: this.#saved,
    });
    isMade = true;
    return actions;
  }

  #setClaims(claims: readonly string[]): void {
    this.claims = claims;
    this.#context.onClaims();
  }

  #readBindings(actions: Actions<B>): void {
    const { bindings } = actions;
    const patterns = patternsIn(bindings);
    const isChord = ({ modifiers }: ControlPattern): boolean => modifiers.length > 0;
    const singles = (all: ControlPattern[]): Set<string> =>
      new Set(all.filter((each) => !isChord(each)).map(identify));
    const own = patterns.filter((each) => !this.#repeated.has(identify(each)));
    const isKey = (control: string): boolean => !isPadControl(control);

    this.#saved = actions.save();
    this.#bound = singles(patterns);
    this.#buttons = singles(patternsIn(bindings, 'button'));
    this.#chordKeys = new Set(own.filter(isChord).flatMap(partsOf).filter(isKey));
    this.bindsPad = patterns.flatMap(partsOf).some(isPadControl);
    this.hasKeys = this.index === 0 || own.flatMap(partsOf).some(isKey);
  }
}

function patternsIn<B extends Bindings<B>>(bindings: B, kind?: Binding['kind']): ControlPattern[] {
  return Object.values<Binding>(bindings)
    .filter((binding) => !kind || binding.kind === kind)
    .flatMap(namesOf)
    .map(parseControl);
}

function partsOf({ modifiers, controls }: ControlPattern): string[] {
  return [...modifiers.flat(), ...controls];
}

/** A control's name without its direction, or one name for every spelling of a chord. */
function identify(pattern: ControlPattern): string {
  return partsOf(pattern).sort().join('+');
}

function refusePadNumber(seat: number, control: string): void {
  const plain = parsePadControl(control)?.control;
  if (!plain) return;
  throw new TypeError(
    `createLocalPlayers: seats[${seat}] is bound to ${describe(control)}. Leave the pad's number ` +
      `out: ${describe(plain)} is that control of the player's own pad`,
  );
}
