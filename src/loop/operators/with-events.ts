import { noop, type Observable, type OperatorFunction } from 'rxjs';
import { cellStream, OperatorSubscriber } from '../../internal/cells';
import { requireObservable } from '../../internal/validate';
import type { Tick } from '../../time/frames';
import { MAX_WAITING_EVENTS } from './on-tick';

/**
 * Pairs each tick with the events that came since the one before, each once and in order. Send
 * outside events through `onTick` first, so that they meet the same tick at any frame rate.
 *
 *     ticks                ----1--------2-----3---
 *     events               -a-b------------c------
 *     withEvents(events)   ----1,[a b]--2,[]--3,[c]
 *
 * At most 100,000 events may wait for a tick; one more is an error.
 */
export function withEvents<E>(events: Observable<E>): OperatorFunction<Tick, [Tick, readonly E[]]> {
  requireObservable('withEvents', 'events', events);

  return (ticks) =>
    cellStream('withEvents', (subscriber, cell) => {
      const waiting = cell.keep<E[]>([]);
      const keep = (event: E): void => {
        if (waiting.push(event) > MAX_WAITING_EVENTS) throw overflowError();
      };
      const pair = (tick: Tick): void => subscriber.next([tick, waiting.splice(0)]);
      cell.subscribe(events, new OperatorSubscriber(subscriber, { next: keep, complete: noop }));
      if (!subscriber.closed)
        cell.subscribe(ticks, new OperatorSubscriber(subscriber, { next: pair }));
    });
}

function overflowError(): RangeError {
  return new RangeError(
    `withEvents: more than ${MAX_WAITING_EVENTS} events are waiting for a tick. ` +
      'While the ticks are paused or filtered out, filter the events too.',
  );
}
