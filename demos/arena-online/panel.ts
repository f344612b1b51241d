import { combineLatest, fromEvent, merge, type Observable, scan, startWith, tap } from 'rxjs';
import type { Client, ClientStatus } from 'tickstream/net';
import type { ArenaEvent, Input, State } from '../arena/rules/state';
import { TEAMS } from '../arena/view/palette';
import { checkbox } from '../shared/checkbox';
import { element } from '../shared/dom';
import { conditionSliders, createNews, explain, type Explanations, show } from '../shared/network';

const STATUSES: Record<ClientStatus, string> = {
  connecting: 'Looking for the server…',
  playing: '',
  reconnecting: 'The connection is lost. Trying again…',
};

const FAULTS: Explanations = {
  timeout: 'No server answers. This demo needs the one that "npm start" runs.',
  full: 'This room is full. Wait for a seat, or pick another room in the panel.',
  replaced: 'Another tab has taken over your seat.',
  game: 'The server runs another version of the game. Reload the page.',
};

/** The page's sliders, switches and readouts. */
export function createPanel(room: string) {
  const news = createNews('news');
  // After Back, the field would still name the room that the player went on to.
  fromEvent(window, 'pageshow')
    .pipe(startWith(null))
    .subscribe(() => (element('#room', HTMLInputElement).value = room));
  element('#second-tab', HTMLAnchorElement).search = `room=${encodeURIComponent(room)}`;

  return {
    conditions$: conditionSliders(),
    switches$: combineLatest({
      prediction: checkbox('prediction'),
      interpolation: checkbox('interpolation'),
      lagCompensation: checkbox('lag-compensation'),
    }),
    ghosts$: checkbox('ghosts'),

    /** Shows how a match is going, while subscribed. */
    follow: (match: Client<State, Input, ArenaEvent>): Observable<unknown> =>
      merge(
        match.status$.pipe(tap((status) => news.tell(STATUSES[status]))),
        show('seat', match.seat$, ({ seat }) => TEAMS[seat]!.name),
        show('round-trip', match.serverTime.roundTrip$, (time) => `${Math.round(time)} ms`),
        show('mispredictions', count(match.misprediction$), String),
        show('correction', match.misprediction$, ({ distance }) => `${distance.toFixed(2)} units`),
      ),

    /** Says why the match has ended, and emits when the player wants another go. */
    askToRejoin: (error: unknown): Observable<unknown> => news.offerRetry(explain(error, FAULTS)),
  };
}

function count(source: Observable<unknown>): Observable<number> {
  return source.pipe(
    scan((total) => total + 1, 0),
    startWith(0),
  );
}
