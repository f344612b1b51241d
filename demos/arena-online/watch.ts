// What a spectator does: follow a player, and wait for a seat.
import { filter, fromEvent, map, merge, type Observable, tap } from 'rxjs';
import { SEATS } from '../arena/rules/state';
import { element } from '../shared/dom';
import type { OnlineMatch } from './rules/game';
import { fill, nameOf, reveal, select } from './screens/parts';
import { picturesOf, type View } from './view/view';

/** The button goes through the players, and then back to the whole arena. */
const nextOf = (seat: number | null): number | null =>
  seat === null ? 0 : seat + 1 < SEATS ? seat + 1 : null;

export function watch(match: OnlineMatch, view: View): Observable<unknown> {
  const caption$ = select(match, ({ members }) => {
    const seat = match.following;
    return [seat === null ? 'the whole arena' : nameOf(seat, members[seat]?.name)];
  });
  return merge(
    view.show(picturesOf(match).pipe(map((picture) => ({ ...picture, focus: match.following })))),
    reveal(
      element('#watching', HTMLElement),
      select(match, () => true),
    ),
    fill(element('#followed', HTMLElement), caption$),
    fromEvent(element('#follow', HTMLButtonElement), 'click').pipe(
      tap(() => match.follow(nextOf(match.following))),
    ),
  );
}

/** Emits when a seat is free, unless the match is about to show its result. */
export function freeSeats(match: OnlineMatch): Observable<unknown> {
  return match.state$.pipe(
    filter(({ current }) => current.phase !== 'over' && current.members.includes(null)),
  );
}
