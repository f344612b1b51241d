import { filter, Observable, share, Subscription, tap } from 'rxjs';
import { type Loop, loopOf } from '../../loop/core';
import { backgroundClock } from '../../time/clocks';

/** The matches on one loop share one stream of background frames. */
const backgroundFramesByLoop = /* @__PURE__ */ new WeakMap<Loop, Observable<unknown>>();

/**
 * Gives a loop frames while its page is hidden and its own clock is silent, as `backgroundClock`
 * would. Without them a hidden client would lose its seat, and a hidden host would stall its
 * guests.
 */
export function keepAwake(loop: Loop): Subscription {
  if (!globalThis.document) return Subscription.EMPTY;
  if (!backgroundFramesByLoop.has(loop)) {
    backgroundFramesByLoop.set(loop, backgroundFrames(loop).pipe(share()));
  }
  return backgroundFramesByLoop.get(loop)!.subscribe();
}

function backgroundFrames(loop: Loop): Observable<unknown> {
  const { observers, readings, source: frameSource } = loopOf(loop);
  /** The source of the clock reading that is being delivered, if any. */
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
