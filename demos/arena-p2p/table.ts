import { finalize, ignoreElements, merge, NEVER, type Observable, of } from 'rxjs';
import { share, switchMap, tap } from 'rxjs';
import { type Meeting, meetPeers, type Peers, type Via } from 'tickstream/net';

/**
 * Meets the peers at a table, and stays there while subscribed, for any number of matches.
 *
 * @param noteLink - Told what carries each connection, as it opens.
 */
export function sitAt(table: string, noteLink: (via: Via) => void): Observable<Peers> {
  return meetPeers(`/peers/${encodeURIComponent(table)}`).pipe(
    switchMap((meeting) => {
      const link$ = meeting.via$.pipe(tap(noteLink), ignoreElements());
      return merge(link$, of(keepOpen(meeting)), NEVER).pipe(finalize(() => meeting.close()));
    }),
  );
}

/** A host leaves its meeting when `guest$` is let go, which the end of a match would do. */
function keepOpen(meeting: Meeting): Peers {
  if ('host' in meeting) return meeting;
  return { guest$: meeting.guest$.pipe(share({ resetOnRefCountZero: false })) };
}
