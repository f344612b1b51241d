import { catchError, distinctUntilChanged, EMPTY, fromEvent, map, Observable } from 'rxjs';
import { startWith, switchMap } from 'rxjs';
import { runBackgroundFrame } from '../../internal/util';
import { fail, requireKnownOptions, requireObservable } from '../../internal/validate';
import type { Clock } from '../frames';
import { displayClock } from './display-clock';
import { deadlines } from './timer-clock';

export interface BackgroundClockOptions {
  /** Readings a second while the tab is hidden, from 1 to 1,000. The default is 60. */
  hz?: number;
}

/** A clock this far from `performance.now()` is not late, but has another origin. */
const OTHER_ORIGIN_MS = 1000;

/** In a hidden tab, a clock counts as running while its readings are less than this far apart. */
const MAX_RUNNING_GAP_MS = 100;

/**
 * A clock that goes on in a hidden tab, where the display's clock stops. While the tab is hidden,
 * the readings come from a worker's timer. They have the same time origin, and never go back when
 * the source changes. The frames of a hidden tab run as usual, but `renderScene` and `drawCrowd`
 * skip them.
 *
 *     the tab            shown       hidden          shown
 *     clock              0  16  33                   116  133
 *     the worker                     40  57  73  90
 *     backgroundClock()  0  16  33   40  57  73  90  116  133
 *
 * The readings of `clock` always pass, and are drawn. A headset goes on giving them in a hidden
 * tab, and the timer stays silent for as long as it does.
 *
 * The worker lives only while the tab is hidden. If the worker is refused, as by a content security
 * policy, the page's own timer is used, which browsers slow down. Outside a page, the result is the
 * same as `clock`.
 *
 * @param clock - Any clock that keeps real time. Its completion or error is passed on, also in a hidden tab.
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
      // One reading does not prove that the clock is running: the browser may only have slowed it
      // down.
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

/** The worker answers each request once, so a page that was frozen comes back to just one message. */
const TIMER_SCRIPT = 'onmessage = ({ data }) => setTimeout(() => postMessage(0), data);';

/**
 * Like `deadlines`, but woken by a worker, whose timers a browser does not slow down in a hidden
 * tab. The time is read on the page. The stream errors if a worker is missing or refused.
 */
function workerDeadlines(period: number): Clock {
  return new Observable((subscriber) => {
    const url = URL.createObjectURL(new Blob([TIMER_SCRIPT], { type: 'text/javascript' }));
    subscriber.add(() => URL.revokeObjectURL(url));
    const worker = new Worker(url, { name: 'backgroundClock' });
    subscriber.add(() => worker.terminate());

    const origin = performance.now();
    let index = -1;
    worker.addEventListener('message', () => {
      index = Math.max(index + 1, Math.floor((performance.now() - origin) / period));
      subscriber.next(origin + index * period);
      worker.postMessage(Math.ceil(origin + (index + 1) * period - performance.now()));
    });
    worker.addEventListener('error', (event) => subscriber.error(event));
    worker.postMessage(0);
  });
}
