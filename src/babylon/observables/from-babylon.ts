import { Observable } from 'rxjs';
import { intercept } from '../../internal/util';
import { fail } from '../../internal/validate';
import { type Priority, SharedObserver } from './shared-observer';

/** The part of Babylon's `Observable` that tickstream uses. */
export interface BabylonObservable<T> {
  add(callback: (value: T) => void): unknown;
  remove(observer: unknown): unknown;
  clear(): void;
  hasObservers(): boolean;
  readonly notifyIfTriggered?: boolean;
}

const sharedObservers = new WeakMap<object, unknown>();

/**
 * Converts a Babylon observable to an RxJS observable. The stream completes when the source is
 * cleared, which is all that Babylon does to an observable when its owner is disposed.
 *
 *     scene.onPointerObservable  --a--b--(scene.dispose())
 *     fromBabylon(...)           --a--b--|
 *
 * A Babylon observable does not know its owner. If the owner may already be disposed, add
 * `takeUntil(disposed(owner))`.
 */
export function fromBabylon<T>(source: BabylonObservable<T>): Observable<T> {
  if (!isBabylonObservable(source)) fail('fromBabylon', 'source', 'a Babylon observable', source);
  return observeBabylon(source, 'normal');
}

/** Like `fromBabylon`, for a source that is already checked, and with a priority. */
export function observeBabylon<T>(source: BabylonObservable<T>, priority: Priority): Observable<T> {
  return new Observable<T>((subscriber) => {
    const shared =
      (sharedObservers.get(source) as SharedObserver<T> | undefined) ?? connect(source);
    shared.add(subscriber, priority);
    // With `notifyIfTriggered`, Babylon repeats the last value to each new observer, from inside
    // `add`.
    if (source.notifyIfTriggered) source.remove(source.add((value) => subscriber.next(value)));
  });
}

export function isBabylonObservable(value: BabylonObservable<unknown> | undefined): boolean {
  return typeof value?.add === 'function' && typeof value.hasObservers === 'function';
}

function connect<T>(source: BabylonObservable<T>): SharedObserver<T> {
  const shared = new SharedObserver<T>(release);
  const observer = source.add((value) => shared.emit(value));
  // Babylon does not announce `clear`, so it is wrapped on this one object.
  const restoreClear = intercept(source, 'clear', (clear) => {
    clear();
    release();
    shared.complete();
  });
  sharedObservers.set(source, shared);
  return shared;

  function release(): void {
    if (sharedObservers.get(source) !== shared) return;
    sharedObservers.delete(source);
    restoreClear();
    // `source.remove` silences the observer now and removes it later. `observer.remove()` would
    // remove it at once, which makes a notification in progress skip another observer.
    source.remove(observer);
  }
}
