import { merge, type Observable, Subscription } from 'rxjs';
import { afterDisposal, type TimeSource } from '../../loop/core';

const bindings = new WeakMap<object, Subscription>();

/**
 * Binds `target` to `time`, in place of any earlier binding. The binding lasts until it is
 * unsubscribed, the time source is disposed or `targetDisposed$` emits.
 *
 * @param attach - Patches the target, and adds the teardown of each patch to the binding.
 */
export function bindToTime(
  time: TimeSource,
  target: object,
  targetDisposed$: Observable<unknown>,
  attach: (binding: Subscription) => void,
): Subscription {
  bindings.get(target)?.unsubscribe();
  const binding = new Subscription(() => bindings.delete(target));
  bindings.set(target, binding);
  binding.add(merge(afterDisposal(time), targetDisposed$).subscribe(() => binding.unsubscribe()));
  if (!binding.closed) attach(binding);
  return binding;
}

export function isBound(target: object): boolean {
  return bindings.has(target);
}
