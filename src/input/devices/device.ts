import type { Observable } from 'rxjs';
import type { ControlEvent } from '../controls';

// The mark does not survive `merge` or `pipe`, since either may bring in controls of the user's
// own.
const devices = /* @__PURE__ */ new WeakSet<Observable<ControlEvent>>();

/** Marks a stream as one that sends only the controls of keyboards, pointers and gamepads. */
export function asDevice<E extends ControlEvent>(stream: Observable<E>): Observable<E> {
  devices.add(stream);
  return stream;
}

export function isDevice(stream: Observable<ControlEvent>): boolean {
  return devices.has(stream);
}
