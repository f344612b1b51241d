import { catchError, distinctUntilChanged, EMPTY, fromEvent, map, Observable } from 'rxjs';
import { startWith, switchMap } from 'rxjs';
import { runBackgroundFrame } from '../../internal/util';
import { fail, requireKnownOptions, requireObservable } from '../../internal/validate';
import type { Clock } from '../frames';
import { displayClock } from './display-clock';
import { deadlines } from './timer-clock';
import { workerDeadlines } from './worker-deadlines';

export interface BackgroundClockOptions {
  /** Readings a second while the tab is hidden, from 1 to 1,000. The default is 60. */
  hz?: number;
}

/** A clock this far from `performance.now()` is not late, but has another origin. */
const OTHER_ORIGIN_MS = 1000;

/** In a hidden tab, a clock counts as running while its readings are less than this far apart. */
const MAX_RUNNING_GAP_MS = 100;

/**
 * A clock that goes on in a hidden tab, where the display's stops. While the tab is hidden its
 * readings come from a worker's timer, on the same time origin, and they never go back across a
 * switch. Those frames run as any other, but `renderScene` and `drawCrowd` sit them out.
 *
 *     the tab            shown       hidden          shown
 *     clock              0  16  33                   116  133
 *     the worker                     40  57  73  90
 *     backgroundClock()  0  16  33   40  57  73  90  116  133
 *
 * The readings of `clock` always pass, and are drawn. A headset goes on giving them in a hidden tab,
 * and the timer stays silent for as long as it does.
 *
 * The worker lives only while the tab is hidden. Where it is refused, as by a content security
 * policy, the page's own timer stands in, which browsers slow down. Without a page this is `clock`.
 *
 * @param clock - Any clock that keeps real time. Its end or its error is this one's, hidden or not.
 * @example
 * const loop = createLoop({ clock: backgroundClock(engineClock(engine)) });
 */
export function backgroundClock(
  clock: Clock = displayClock(),
  options: BackgroundClockOptions = {},
): Clock {
  requireObservable('backgroundClock', 'clock', clock);
  requireKnownOptions('backgroundClock', options, ['hz']);
  const { hz = 60 } = options;
  if (!(Number.isFinite(hz) && hz >= 1 && hz <= 1000)) {
    fail('backgroundClock', 'hz', 'a number from 1 to 1000', hz);
  }
  const timer = workerDeadlines(1000 / hz).pipe(catchError(() => deadlines(1000 / hz)));

  return new Observable((subscriber) => {
    const page = globalThis.document;
    if (!page) return clock.subscribe(subscriber);
    let latest = -Infinity;
    let ahead = 0;
    let lastHiddenFrameAt = -Infinity;
    let runningUntil = -Infinity;

    // A frame's timestamp is from before its callback, so it can be older than the timer's last.
    const emit = (reading: number): void => subscriber.next((latest = Math.max(latest, reading)));
    const onClockFrame = (reading: number): void => {
      const now = performance.now();
      ahead = reading - now;
      // It takes two readings, or a clock that the browser has slowed down would cause stalls.
      if (page.hidden && now - lastHiddenFrameAt < MAX_RUNNING_GAP_MS) {
        runningUntil = now + MAX_RUNNING_GAP_MS;
      }
      if (page.hidden) lastHiddenFrameAt = now;
      emit(reading);
    };
    const onTimerFrame = (now: number): void => {
      if (now < runningUntil) return;
      runBackgroundFrame(() => emit(Math.abs(ahead) < OTHER_ORIGIN_MS ? now : now + ahead));
    };

    subscriber.add(whileHidden(page, timer).subscribe(onTimerFrame));
    // Sharing the subscriber's end lets it halt a synchronous clock.
    return new Observable<number>((inner) => {
      subscriber.add(inner);
      return clock.subscribe(inner);
    }).subscribe({
      next: onClockFrame,
      error: (error: unknown) => subscriber.error(error),
      complete: () => subscriber.complete(),
    });
  });
}

function whileHidden(page: Document, timer: Clock): Clock {
  return fromEvent(page, 'visibilitychange').pipe(
    startWith(undefined),
    map(() => page.hidden),
    distinctUntilChanged(),
    switchMap((hidden) => (hidden ? timer : EMPTY)),
  );
}
