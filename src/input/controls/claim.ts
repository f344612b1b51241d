import type { Observable, Observer, Subscription } from 'rxjs';
import { fail } from '../../internal/validate';
import type { ControlEvent } from './control-event';
import { refuseNearMiss } from './near-miss';

/**
 * What a reader keeps from the browser: the control, the control even as one of the browser's
 * shortcuts, or the wheel's zoom while this modifier is down.
 */
export type ClaimKind = 'control' | 'chord' | 'wheel';

/** Stands for every key and button among a reader's claims, while the player chooses a control. */
export const EVERY_CONTROL = '';

/** The event that a device is emitting. Set only during a call to `collectClaims`. */
let offered: { readonly control: string; readonly kinds: ClaimKind[] } | undefined;

/**
 * Tells the device that is emitting this event to keep the browser from acting on it. The control's
 * name identifies the event, so the claim survives `merge`, `filter` and a `map` that copies it.
 */
export function claim({ control }: ControlEvent, kind: ClaimKind = 'control'): void {
  if (offered?.control === control) offered.kinds.push(kind);
}

/** Runs `emit`, and returns the claims that readers made on this control meanwhile. */
export function collectClaims(control: string, emit: () => void): readonly ClaimKind[] {
  const outer = offered;
  const current = (offered = { control, kinds: [] });
  try {
    emit();
  } finally {
    offered = outer;
  }
  return current.kinds;
}

/** Emits an event, and returns whether a reader claimed it or its control is among `always`. */
export function offer<E extends ControlEvent>(
  observer: Observer<E>,
  event: E,
  always: readonly string[],
): boolean {
  const kinds = collectClaims(event.control, () => observer.next(event));
  return kinds.includes('control') || always.includes(event.control);
}

/** Set only during a call to `announcing`. */
let announced: Observable<readonly string[]> | undefined;

/**
 * Tells the sources that `subscribe` reaches which controls their reader will claim. A source on
 * another thread must know beforehand, because the browser cannot wait for an answer. Like a claim,
 * the announcement survives `merge` and `filter`.
 */
export function announcing<T>(controls$: Observable<readonly string[]>, subscribe: () => T): T {
  const outer = announced;
  announced = controls$;
  try {
    return subscribe();
  } finally {
    announced = outer;
  }
}

/**
 * The controls that the subscribing reader has announced, if any. A source calls this on
 * subscription.
 */
export function announcedClaims(): Observable<readonly string[]> | undefined {
  return announced;
}

/**
 * Makes a test of whether the subscribing reader is waiting for the player to choose a control. A
 * device calls this on subscription.
 */
export function watchChoosing(owner: Subscription): () => boolean {
  let isChoosing = false;
  owner.add(announced?.subscribe((controls) => (isChoosing = controls.includes(EVERY_CONTROL))));
  return () => isChoosing;
}

/** Checks a list of devices' controls. */
export function requireControls(call: string, name: string, value: readonly string[]): void {
  if (!Array.isArray(value) || value.some((control) => typeof control !== 'string')) {
    fail(call, name, "an array of controls' names", value);
  }
  for (const control of value) refuseNearMiss(`${call}: ${name} has`, control);
}
