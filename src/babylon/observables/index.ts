export { afterDisposed, type DisposableLike, disposed, isDisposable } from './disposed';
export { type BabylonObservable, fromBabylon, isBabylonObservable } from './from-babylon';
export { SharedObserver } from './shared-observer';
