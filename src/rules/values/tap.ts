import { type MonoTypeOperatorFunction, tap as stockTap, type TapObserver } from 'rxjs';
import {
  CellStream,
  cellStream,
  OperatorSubscriber,
  refuseExtra,
  refuseSubject,
} from '../../internal/cells';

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
      if (!observer || !(source instanceof CellStream)) return source.pipe(stockTap(observer));
      // A match watches each value of a stream that is not a `CellStream`, which takes time.
      return new CellStream((subscriber) => {
        const next = (value: T): void => {
          observer(value);
          subscriber.next(value);
        };
        source.subscribe(new OperatorSubscriber(subscriber, { next }));
      });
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
