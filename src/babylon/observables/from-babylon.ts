import { Observable } from 'rxjs';
import { fail } from '../../internal/validate';
import { Relay, type Turn } from './shared-observer';
import { intercept } from '../../internal/util';

/** What we need of Babylon's `Observable`. */
export interface BabylonObservable<T> {
  add(callback: (value: T) => void): unknown;
  remove(observer: unknown): unknown;
  clear(): void;
  hasObservers(): boolean;
  readonly notifyIfTriggered?: boolean;
}

const relays = new WeakMap<object, unknown>();

/**
 * One of Babylon's observables as an RxJS one. It completes when the observable is cleared, which
 * is all that Babylon does to it when its owner is disposed.
 *
 *     scene.onPointerObservable  --a--b--(scene.dispose())
 *     fromBabylon(...)           --a--b--|
 *
 * An observable does not know its owner. Where that may be gone already, add
 * `takeUntil(disposed(owner))`.
 */
export function fromBabylon<T>(source: BabylonObservable<T>): Observable<T> {
  if (!isBabylonObservable(source)) fail('fromBabylon', 'source', 'a Babylon observable', source);
  return observeBabylon(source, 'in order');
}

/** `fromBabylon`, for a source that has been checked, at a turn among its other subscribers. */
export function observeBabylon<T>(source: BabylonObservable<T>, turn: Turn): Observable<T> {
  return new Observable<T>((subscriber) => {
    const relay = (relays.get(source) as Relay<T> | undefined) ?? connect(source);
    relay.add(subscriber, turn);
    // Such an observable repeats its last value to each new observer, from inside `add`.
    if (source.notifyIfTriggered) source.remove(source.add((value) => subscriber.next(value)));
  });
}

export function isBabylonObservable(value: BabylonObservable<unknown> | undefined): boolean {
  return typeof value?.add === 'function' && typeof value.hasObservers === 'function';
}

function connect<T>(source: BabylonObservable<T>): Relay<T> {
  const relay = new Relay<T>(release);
  const observer = source.add((value) => relay.next(value));
  // Babylon does not announce `clear`, so it is wrapped on this one object.
  const unwatch = intercept(source, 'clear', (clear) => {
    clear();
    release();
    relay.complete();
  });
  relays.set(source, relay);
  return relay;

  function release(): void {
    if (relays.get(source) !== relay) return;
    relays.delete(source);
    unwatch();
    // This silences the observer now and unlists it later. `observer.remove()` unlists it at once,
    // which makes a notification that is under way skip someone else's observer.
    source.remove(observer);
  }
}
