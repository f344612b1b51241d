import type { MonoTypeOperatorFunction } from 'rxjs';
import { cellStream } from '../../internal/cells';
import { requireFunction } from '../../internal/validate';

/**
 * RxJS's `finalize`, for rules: calls back when the stream ends or is unsubscribed, as when a
 * player leaves. A load does not call back, and neither does the match's disposal.
 *
 * @example
 * dash$.pipe(finalize(() => (game.state.isDashing[seat] = false)));
 */
export function finalize<T>(callback: () => void): MonoTypeOperatorFunction<T> {
  requireFunction('finalize', 'callback', callback);
  return (source) =>
    cellStream('finalize', (subscriber, cell) => {
      try {
        cell.subscribe(source, subscriber);
      } finally {
        subscriber.add(() => (cell.host ? cell.host.change(callback) : callback()));
      }
    });
}
