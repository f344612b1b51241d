import { animationFrames, catchError, map } from 'rxjs';
import type { Clock } from '../frames';

/**
 * A clock that reads the timestamp of each of the display's frames. Those are evenly spaced,
 * whereas `performance.now()` in a frame's callback is late by a varying amount.
 *
 * Browsers stop this clock while the tab is hidden. Under `TestScheduler`, `animate` drives it.
 *
 * @example
 * displayClock().pipe(toFrames()).subscribe(({ delta }) => spin(delta));
 */
export function displayClock(): Clock {
  return frameTimestamps().pipe(
    catchError((cause: unknown) => {
      throw new Error('displayClock: there is no display here; use timerClock', { cause });
    }),
  );
}

/** `displayClock` for a caller who knows that there is a display. */
export function frameTimestamps(): Clock {
  return animationFrames().pipe(map((frame) => frame.timestamp));
}
