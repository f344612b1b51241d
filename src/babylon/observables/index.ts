// Babylon's observables and disposal as RxJS streams. The other Babylon folders build on these.
// Start at from-babylon.ts.
export { afterDisposed, type DisposableLike, disposed, isDisposable } from './disposed';
export { type BabylonObservable, fromBabylon, isBabylonObservable } from './from-babylon';
export { SharedObserver } from './shared-observer';
