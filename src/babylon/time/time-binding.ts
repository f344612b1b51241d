import { merge, type Observable, Subscription } from 'rxjs';
import { afterDisposal, type TimeSource } from '../../loop/core';

const bindings = new WeakMap<object, Subscription>();
/** Set only while a binding is being ended to make way for another. */
let handovers: (() => void)[] | undefined;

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
  const waiting: (() => void)[] = (handovers = []);
  try {
    bindings.get(target)?.unsubscribe();
  } finally {
    handovers = undefined;
  }
  const binding = new Subscription(() => bindings.delete(target));
  bindings.set(target, binding);
  binding.add(merge(afterDisposal(time), targetDisposed$).subscribe(() => binding.unsubscribe()));
  if (!binding.closed) attach(binding);
  for (const ask of waiting) ask();
  return binding;
}

/**
 * For a binding that ends during a delay or a ramp. `ask` asks the object for the rest of that, and
 * is called once the object's next binding is in place, or at once if there is none.
 */
export function handOver(ask: () => void): void {
  if (handovers) handovers.push(ask);
  else ask();
}

export function isBound(target: object): boolean {
  return bindings.has(target);
}
