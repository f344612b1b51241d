import { type MonoTypeOperatorFunction, type TapObserver, tap as stockTap } from 'rxjs';
import { cellStream } from '../../internal/cells';

/**
 * RxJS's `tap`, for rules: the place to change `game.state`, and to emit or publish. A load calls none of
 * an observer's handlers, `subscribe` and `finalize` included.
 *
 * @example
 * game.tick$.pipe(tap(({ deltaSeconds }) => (game.state.x += 3 * deltaSeconds)));
 */
export function tap<T>(
  observer?: Partial<TapObserver<T>> | ((value: T) => void),
): MonoTypeOperatorFunction<T> {
  if (typeof observer !== 'object') return stockTap(observer);
  return (source) =>
    cellStream('tap', (subscriber, cell) => {
      const handlers: Partial<TapObserver<T>> = cell.isRestored
        ? Object.create(observer, { subscribe: {} })
        : observer;
      cell.subscribe(source.pipe(stockTap(handlers)), subscriber);
    });
}
