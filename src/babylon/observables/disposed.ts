import { defaultIfEmpty, defer, map, type Observable, of, take } from 'rxjs';
import { fail } from '../../internal/validate';
import { type BabylonObservable, isBabylonObservable, observeBabylon } from './from-babylon';
import type { Priority } from './shared-observer';

/** A node, scene or engine, or any other object that reports its disposal in the same way. */
export interface DisposableLike {
  readonly onDisposeObservable: BabylonObservable<unknown>;
  /** A method on nodes, a property on scenes and engines. */
  readonly isDisposed: boolean | (() => boolean);
}

/**
 * Emits once and completes when `owner` is disposed, or at once if `owner` is already disposed.
 *
 *     loop.tick$.pipe(takeUntil(disposed(turret))).subscribe(aim);
 */
export function disposed(owner: DisposableLike): Observable<void> {
  if (!isDisposable(owner)) fail('disposed', 'owner', 'a Babylon node, scene or engine', owner);
  return onDisposal(owner, 'normal');
}

/**
 * Like `disposed`, but emits after every subscriber of `disposed` has been notified. A binding that
 * completes streams of its own waits for this stream, so that a user's `takeUntil(disposed(owner))`
 * cancels first.
 */
export function afterDisposed(owner: DisposableLike): Observable<void> {
  return onDisposal(owner, 'last');
}

function onDisposal(owner: DisposableLike, priority: Priority): Observable<void> {
  return defer(() =>
    isDisposed(owner)
      ? of(undefined)
      : observeBabylon(owner.onDisposeObservable, priority).pipe(
          take(1),
          map(() => undefined),
          // Halfway through its disposal a scene has notified, but `isDisposed` is still false.
          defaultIfEmpty(undefined),
        ),
  );
}

export function isDisposable(value: DisposableLike | undefined): boolean {
  return value?.isDisposed !== undefined && isBabylonObservable(value.onDisposeObservable);
}

function isDisposed(owner: DisposableLike): boolean {
  return typeof owner.isDisposed === 'function' ? owner.isDisposed() : owner.isDisposed;
}
