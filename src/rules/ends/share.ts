import {
  Observable,
  Subscriber,
  type MonoTypeOperatorFunction,
  type ShareConfig,
  share as stockShare,
} from 'rxjs';
import { createPiece, pieceStream, runningHost } from '../../internal/cells';
import { Emitter, OperatorSubscriber } from '../../internal/emitter';

/**
 * RxJS's `share`, for rules: runs the source once for all subscribers. The source's state belongs to the
 * scope that applied `share`, and ends with that scope. A match takes no config but the default.
 *
 *     source              -1--2--3-
 *     a subscriber        -1--2--3-
 *     a late subscriber      -2--3-
 */
export function share<T>(settings?: ShareConfig<T>): MonoTypeOperatorFunction<T> {
  return (source) => {
    if (settings && Object.keys(settings).length) {
      runningHost()?.refuse(
        'share: a match cannot save a share that has a config. To keep the latest value, use hold',
      );
      return source.pipe(stockShare(settings));
    }
    const cell = createPiece('share');
    /** The subscribers of the present run. A run that ends leaves its subscribers behind. */
    let subscribers = new Emitter<T>();
    let connection: Subscriber<T> | undefined;

    const connect = (): void => {
      const audience = subscribers;
      const end = (notify: (subscriber: Subscriber<T>) => void): void => {
        [subscribers, connection] = [new Emitter(), undefined];
        audience.forEach(notify);
      };
      connection = new OperatorSubscriber<T>(new Subscriber(), {
        next: (value) => audience.emit(value),
        error: (error) => end((subscriber) => subscriber.error(error)),
        complete: () => end((subscriber) => subscriber.complete()),
      });
      cell.openBranch(null, () => source, connection);
    };
    if (cell.isRestored) cell.reopenBranches(connect);

    const shared = new Observable<T>((subscriber) => {
      const audience = subscribers;
      audience.add(subscriber);
      subscriber.add(() => {
        if (audience !== subscribers || audience.observed) return;
        const ending = connection;
        [subscribers, connection] = [new Emitter(), undefined];
        ending?.unsubscribe();
      });
      if (!connection && audience.observed) connect();
    });
    return pieceStream(cell.host, 'shared', shared);
  };
}
