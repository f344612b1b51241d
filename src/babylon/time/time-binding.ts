import { merge, type Observable, Subscription } from 'rxjs';
import { afterDisposal, type TimeSource } from '../../loop/core';

const bindings = new WeakMap<object, Subscription>();

/**
 * Puts `thing` on `time`, in place of any earlier binding, until the result is unsubscribed, the
 * time source is disposed or `gone$` emits.
 *
 * @param attach - Makes the changes, and adds their undoing to the binding.
 */
export function bindToTime(
  time: TimeSource,
  thing: object,
  gone$: Observable<unknown>,
  attach: (binding: Subscription) => void,
): Subscription {
  bindings.get(thing)?.unsubscribe();
  const binding = new Subscription(() => bindings.delete(thing));
  bindings.set(thing, binding);
  binding.add(merge(afterDisposal(time), gone$).subscribe(() => binding.unsubscribe()));
  if (!binding.closed) attach(binding);
  return binding;
}

export function isBound(thing: object): boolean {
  return bindings.has(thing);
}
