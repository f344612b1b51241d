import type { Observable, Observer } from 'rxjs';
import { fail } from '../../internal/validate';
import type { ControlEvent } from './control-event';
import { refuseNearMiss } from './near-miss';

/** The event that a device is emitting. Set only during a call to `offer`. */
let offered: { readonly control: string; isClaimed: boolean } | undefined;

/**
 * Tells the device that is emitting this event to keep the browser from acting on it. The control's
 * name identifies the event, so the claim survives `merge`, `filter` and a `map` that copies it.
 */
export function claim({ control }: ControlEvent): void {
  if (offered?.control === control) offered.isClaimed = true;
}

/** Emits an event, and returns whether a reader claimed it or its control is among `always`. */
export function offer<E extends ControlEvent>(
  observer: Observer<E>,
  event: E,
  always: readonly string[],
): boolean {
  const outer = offered;
  const current = (offered = { control: event.control, isClaimed: always.includes(event.control) });
  try {
    observer.next(event);
  } finally {
    offered = outer;
  }
  return current.isClaimed;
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

/** Checks a list of devices' controls. */
export function requireControls(call: string, name: string, value: readonly string[]): void {
  if (!Array.isArray(value) || value.some((control) => typeof control !== 'string')) {
    fail(call, name, "an array of controls' names", value);
  }
  for (const control of value) refuseNearMiss(`${call}: ${name} has`, control);
}
