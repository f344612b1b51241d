import { filter, Observable, share, Subscription, tap } from 'rxjs';
import { type Loop, loopOf } from '../../loop/core';
import { backgroundClock } from '../../time/clocks';

/** One stream for each loop, however many matches are on it. */
const wakers = /* @__PURE__ */ new WeakMap<Loop, Observable<unknown>>();

/**
 * Gives a loop frames while its page is hidden and its own clock is silent, as `backgroundClock`
 * would. Without them a hidden client would lose its seat, and a hidden host would stall its guests.
 */
export function keepAwake(loop: Loop): Subscription {
  if (!globalThis.document) return Subscription.EMPTY;
  if (!wakers.has(loop)) wakers.set(loop, backgroundFrames(loop).pipe(share()));
  return wakers.get(loop)!.subscribe();
}

function backgroundFrames(loop: Loop): Observable<unknown> {
  const { observers, readings, source: frameSource } = loopOf(loop);
  /** Where the reading under way has come from. */
  let source: 'clock' | 'timer' | undefined;
  const from = (origin: typeof source, pass: () => void): void => {
    source = origin;
    pass();
    source = undefined;
  };
  const clock = new Observable<number>((subscriber) =>
    observers.add({
      frameStarted: () => source ?? from('clock', () => subscriber.next(readings.latest)),
    }),
  );
  return backgroundClock(clock).pipe(
    filter(() => source === undefined),
    tap((reading) => from('timer', () => frameSource.inject(reading))),
  );
}
