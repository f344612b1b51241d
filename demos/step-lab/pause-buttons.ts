import { filter, fromEvent, merge, type Observable, takeUntil, tap } from 'rxjs';
import type { Loop } from 'tickstream';
import { element } from '../shared/dom';

/** Wires the page's Pause and Step to a loop, until the loop is disposed. */
export function connectPauseButtons(loop: Loop, startPaused: boolean): void {
  const pause = element('#pause', HTMLButtonElement);
  const step = element('#step', HTMLButtonElement);

  // `loop.paused` also counts the overlay's pause, which only the overlay can resume.
  let pausedHere = false;
  const setPaused = (paused: boolean): void => {
    pausedHere = paused;
    if (paused) loop.pause();
    else loop.resume();
  };
  const runOneTick = (): void => {
    if (!loop.paused) setPaused(true);
    loop.advance();
  };
  const showState = (): void => {
    pause.disabled = loop.paused && !pausedHere;
    const label = pause.disabled ? 'Paused' : pausedHere ? 'Resume' : 'Pause';
    if (pause.textContent !== label) pause.textContent = label;
  };

  setPaused(startPaused);
  merge(
    presses(pause).pipe(tap(() => setPaused(!pausedHere))),
    presses(step).pipe(tap(runOneTick)),
    loop.frames({ name: 'pause buttons' }),
  )
    .pipe(takeUntil(loop.disposed$))
    .subscribe(showState);
}

/** A button's clicks, and the taps that make no click because another finger is steering. */
function presses(button: HTMLElement): Observable<Event> {
  const secondFinger$ = fromEvent<TouchEvent>(button, 'touchend').pipe(
    filter((event) => event.touches.length > 0 && event.cancelable),
    tap((event) => event.preventDefault()),
  );
  return merge(fromEvent(button, 'click'), secondFinger$);
}
