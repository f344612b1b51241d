import type { Observable, Observer } from 'rxjs';
import { fail } from '../internal/check';
import type { ControlEvent } from './control-event';
import { refuseNearMiss } from './near-miss';

// The mark is kept beside the event, which stays plain data. It survives `merge` and `filter`.
const claimed = /* @__PURE__ */ new WeakSet<ControlEvent>();

/** Tells the device that is emitting this event to keep the browser from acting on it. */
export function claim(event: ControlEvent): void {
  claimed.add(event);
}

/** Emits an event, and tells whether it was claimed or its control is among `always`. */
export function offer<E extends ControlEvent>(
  observer: Observer<E>,
  event: E,
  always: readonly string[],
): boolean {
  observer.next(event);
  return claimed.has(event) || always.includes(event.control);
}

/** Set only for the length of a call to `announcing`. */
let announced: Observable<readonly string[]> | undefined;

/**
 * Tells the sources that `subscribe` reaches which controls their reader will claim. A source on
 * another thread must know beforehand: its browser cannot wait for an answer. Like the mark, this
 * survives `merge` and `filter`.
 */
export function announcing<T>(
  controls$: Observable<readonly string[]> | undefined,
  subscribe: () => T,
): T {
  const outer = announced;
  announced = controls$;
  try {
    return subscribe();
  } finally {
    announced = outer;
  }
}

/** For a source that is being subscribed to: what its reader will claim, if it has said. */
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
