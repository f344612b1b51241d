import {
  combineLatest,
  filter,
  fromEvent,
  merge,
  type Observable,
  scan,
  startWith,
  tap,
} from 'rxjs';
import type { Client, ClientStatus, SeatClaim } from 'tickstream/net';
import type { ArenaEvent, Input, State } from '../arena/rules/state';
import { TEAMS } from '../arena/view/palette';
import { checkbox } from '../shared/checkbox';
import { element } from '../shared/dom';
import { conditionSliders, createNews, explain, type Explanations, show } from '../shared/network';

const CONNECTING = 'Looking for the server…';
const FULL = 'This room is full. Wait here for a seat, or pick another room in the panel.';

const STATUSES: Record<Exclude<ClientStatus, 'connecting'>, string> = {
  playing: '',
  reconnecting: 'The connection is lost. Trying again…',
};

const FAULTS: Explanations = {
  timeout: 'No server answers. This demo needs the one that "npm start" runs.',
  replaced: 'Another tab has taken over your seat.',
  game: 'The server runs another version of the game. Reload the page.',
};

/** The page's sliders, switches and readouts. */
export function createPanel(room: string) {
  const news = createNews('news');
  news.tell(CONNECTING);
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
        match.status$.pipe(
          // While a client connects, the news of why it does so stays up.
          filter((status) => status !== 'connecting'),
          tap((status) => news.tell(STATUSES[status])),
        ),
        show('seat', match.seat$, describeSeat),
        show('round-trip', match.serverTime.roundTrip$, (time) => `${Math.round(time)} ms`),
        show('mispredictions', count(match.misprediction$), String),
        show('correction', match.misprediction$, ({ distance }) => `${distance.toFixed(2)} units`),
      ),

    showFull: (): void => news.tell(FULL),

    /** Says why the match has ended, and emits when the player wants another go. */
    askToRejoin: (error: unknown): Observable<unknown> =>
      news.offerRetry(explain(error, FAULTS)).pipe(tap(() => news.tell(CONNECTING))),
  };
}

function describeSeat({ seat, lapses }: SeatClaim): string {
  return `${TEAMS[seat]!.name}${lapses ? ' (your last one lapsed)' : ''}`;
}

function count(source: Observable<unknown>): Observable<number> {
  return source.pipe(
    scan((total) => total + 1, 0),
    startWith(0),
  );
}
