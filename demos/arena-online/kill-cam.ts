import { concat, defer, delay, filter, finalize, map, mergeMap, type Observable } from 'rxjs';
import { share, startWith, switchAll, tap } from 'rxjs';
import type { Loop } from 'tickstream';
import { createKillCam } from 'tickstream/sim';
import { element } from '../shared/dom';
import type { OnlineMatch } from './rules/game';
import { type Picture, picturesOf } from './view/view';

/** A fallen player sees the live match this much longer, so that the playback ends after the kill. */
const PAUSE_MS = 500;
/** With the pause, the playback ends just before the rules bring the player back. */
const PLAYBACK = { duration: 2000, speed: 0.75 };

/** The live pictures, but after each death of `seat` the last seconds again, close on the killer. */
export function withKillCam(loop: Loop, match: OnlineMatch, seat: number): Observable<Picture> {
  return defer(() => {
    const live$ = picturesOf(match).pipe(share());
    const cam = createKillCam(loop.real, live$, { duration: PLAYBACK.duration });
    const label = element('#kill-cam', HTMLElement);

    const playBack = (killer: number): Observable<Picture> =>
      cam.play(PLAYBACK).pipe(
        map((picture) => ({ ...picture, focus: killer, isPlayback: true })),
        tap({ next: () => (label.hidden = false), finalize: () => (label.hidden = true) }),
      );
    const killer$ = match.event$.pipe(
      filter(({ status, late }) => status === 'confirmed' && !late),
      mergeMap(({ event }) => (event.type === 'death' && event.seat === seat ? [event.by] : [])),
      delay(PAUSE_MS, loop.real.scheduler),
    );
    return killer$.pipe(
      map((killer) => concat(playBack(killer), live$)),
      startWith(live$),
      switchAll(),
      finalize(() => cam.dispose()),
    );
  });
}
