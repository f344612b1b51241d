import type { OperatorFunction } from 'rxjs';
import { cellStream, OperatorSubscriber, refuseScheduler } from '../../internal/cells';

/**
 * RxJS's `startWith`, for rules: emits some values before those of the source. A load does not emit
 * them again.
 *
 *     source         --1--2-
 *     startWith(0)   0-1--2-
 */
export function startWith<T, Values extends readonly unknown[] = T[]>(
  ...values: Values
): OperatorFunction<T, T | Values[number]> {
  refuseScheduler('startWith', values);
  return (source) =>
    cellStream('startWith', (subscriber, cell) => {
      if (!cell.isRestored)
        for (let i = 0; i < values.length && !subscriber.closed; i++) subscriber.next(values[i]);
      if (subscriber.closed) return;
      // RxJS's is a `concat`, which completes only after the source's teardown has run. For a
      // source that completes at once, that is when `subscribe` returns.
      let [isSubscribed, hasCompleted] = [false, false];
      const completeIfDone = (): void => {
        if (isSubscribed && hasCompleted) subscriber.complete();
      };
      const observer = {
        complete: (): void => void (hasCompleted = true),
        finalize: completeIfDone,
      };
      cell.subscribe(source, new OperatorSubscriber(subscriber, observer));
      isSubscribed = true;
      completeIfDone();
    });
}
