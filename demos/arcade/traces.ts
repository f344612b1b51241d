import { distinctUntilChanged, ignoreElements, map, merge, type Observable, switchMap } from 'rxjs';
import type { Loop } from 'tickstream';
import { traced } from 'tickstream/devtools';
import type { ArcadeEvent, State } from './rules/report';

/**
 * Names the game's outputs, while subscribed. The overlay draws these streams, a recording has their
 * checksums, and a test that is copied from the overlay has a row for each.
 */
export function traceGame(
  loop: Loop,
  screen$: Observable<string>,
  showing$: Observable<{ state$: Observable<State>; event$: Observable<ArcadeEvent> }>,
): Observable<never> {
  const state$ = showing$.pipe(switchMap((showing) => showing.state$));
  return merge(
    screen$.pipe(traced(loop, 'screen')),
    state$.pipe(
      map(({ score }) => score.points),
      distinctUntilChanged(),
      traced(loop, 'score'),
    ),
    state$.pipe(
      map(({ players }) => players.reduce((sum, { lives }) => sum + lives, 0)),
      distinctUntilChanged(),
      traced(loop, 'lives'),
    ),
    showing$.pipe(
      switchMap(({ event$ }) => event$),
      map(({ type }) => type),
      traced(loop, 'events'),
    ),
  ).pipe(ignoreElements());
}
