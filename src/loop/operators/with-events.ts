import { noop, Observable, type OperatorFunction } from 'rxjs';
import { requireObservable } from '../../internal/validate';
import type { Tick } from '../../time/frames';
import { MAX_WAITING_EVENTS } from './on-tick';
import { subscribeFor } from '../../internal/emitter';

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
    new Observable((subscriber) => {
      const waiting: E[] = [];
      const keep = (event: E): void => {
        if (waiting.push(event) > MAX_WAITING_EVENTS) throw overflowError();
      };
      subscribeFor(subscriber, events, keep, noop);
      subscribeFor(subscriber, ticks, (tick) => subscriber.next([tick, waiting.splice(0)]));
    });
}

function overflowError(): RangeError {
  return new RangeError(
    `withEvents: more than ${MAX_WAITING_EVENTS} events are waiting for a tick. ` +
      'While the ticks are paused or filtered out, filter the events too.',
  );
}
