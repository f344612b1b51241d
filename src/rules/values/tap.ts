import { type MonoTypeOperatorFunction, tap as stockTap, type TapObserver } from 'rxjs';
import { cellStream, refuseExtra, refuseSubject } from '../../internal/cells';

/**
 * RxJS's `tap`, for rules: the place to change `game.state`, and to emit or publish. A load calls
 * none of an observer's handlers, `subscribe` and `finalize` included.
 *
 * @example
 * game.tick$.pipe(tap(({ deltaSeconds }) => (game.state.x += 3 * deltaSeconds)));
 */
export function tap<T>(
  observer?: Partial<TapObserver<T>> | ((value: T) => void),
): MonoTypeOperatorFunction<T>;
export function tap<T>(
  observer?: Partial<TapObserver<T>> | ((value: T) => void),
  ...extra: unknown[]
): MonoTypeOperatorFunction<T> {
  refuseExtra('tap', extra, 'separate callbacks are not supported. Give { next, error, complete }');
  // A plain callback needs no cell, so adding one does not outdate a game's saves.
  if (typeof observer !== 'object' || !observer) {
    return (source) => {
      refuseSubject(source);
      return source.pipe(stockTap(observer));
    };
  }
  return (source) =>
    cellStream('tap', (subscriber, cell) => {
      const handlers: Partial<TapObserver<T>> = cell.isRestored
        ? Object.create(observer, { subscribe: {} })
        : observer;
      cell.subscribe(source.pipe(stockTap(handlers)), subscriber);
    });
}
