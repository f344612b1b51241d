import { type MonoTypeOperatorFunction, Observable } from 'rxjs';
import { subscribeFor } from '../../internal/emitter';

/** How many values may wait, and the error that ends the stream when one more comes. */
export interface QueueLimit {
  readonly size: number;
  error(): Error;
}

/**
 * Holds values back, and emits them in order on each of `runs` for as long as they are ready.
 * A value that arrives meanwhile waits for the next run. The stream completes once the source has
 * completed and the queue is empty. If `runs` completes, the rest of the queue is emitted at once.
 *
 * @param isReady - Asked of the oldest value, with the number that this run has emitted so far.
 */
export function queueUntil<T, Run>(
  runs: Observable<Run>,
  limit: QueueLimit,
  isReady: (value: T, run: Run, emitted: number) => boolean,
): MonoTypeOperatorFunction<T> {
  return (source) =>
    new Observable((subscriber) => {
      const queue: T[] = [];
      let head = 0;
      /** One past `head` while that value is on its way. */
      let sent = 0;
      let sourceDone = false;

      const completeIfDrained = (): void => {
        if (sourceDone && head === queue.length) subscriber.complete();
      };
      const flush = (run: Run): void => {
        const [first, end] = [head, queue.length];
        if (first === end) return;
        while (head < end && isReady(queue[head]!, run, head - first)) {
          sent = head + 1;
          subscriber.next(queue[head]!);
          head++;
        }
        // Shifting the array only now and then keeps a long queue linear.
        if (head * 2 >= queue.length) {
          queue.splice(0, head);
          head = sent = 0;
        }
        completeIfDrained();
      };

      const enqueue = (value: T): void => {
        if (queue.push(value) - head > limit.size) throw limit.error();
      };

      subscribeFor(subscriber, runs, flush, () => {
        for (const value of queue.slice(sent)) subscriber.next(value);
        subscriber.complete();
      });
      subscribeFor(subscriber, source, enqueue, () => {
        sourceDone = true;
        completeIfDrained();
      });
    });
}
