import { combineLatest, filter, fromEvent, map, merge, type Observable, of, scan } from 'rxjs';
import { startWith, switchMap, tap } from 'rxjs';
import type { ClientStatus, SeatClaim } from 'tickstream/net';
import { entities } from '../arena/rules/bodies';
import { TEAMS } from '../arena/view/palette';
import { checkbox } from '../shared/checkbox';
import { element } from '../shared/dom';
import { conditionSliders, createNews, explain, type Explanations, show } from '../shared/network';
import type { OnlineMatch } from './rules/game';
import { DEFAULT_KILLS } from './rules/parsers';
import type { View } from './view/view';

const CONNECTING = 'Looking for the server…';
const FULL = 'This room is full, of spectators too. Wait here, or pick another room in the panel.';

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
export function createPanel() {
  const query = new URLSearchParams(location.search);
  const room = query.get('room') || 'lobby';
  const kills = query.get('kills') || String(DEFAULT_KILLS);
  const news = createNews('news');
  news.tell(CONNECTING);
  // After Back, the fields would still name the room that the player went on to.
  fromEvent(window, 'pageshow')
    .pipe(startWith(null))
    .subscribe(() => {
      element('#room', HTMLInputElement).value = room;
      element('#kills', HTMLInputElement).value = kills;
    });
  element('#second-tab', HTMLAnchorElement).search = location.search;

  const switches$ = combineLatest({
    prediction: checkbox('prediction'),
    interpolation: checkbox('interpolation'),
    lagCompensation: checkbox('lag-compensation'),
  });
  const ghostsOf = (match: OnlineMatch) =>
    checkbox('ghosts').pipe(
      switchMap((isOn) =>
        isOn ? match.snapshot$.pipe(map(({ state }) => entities(state))) : of([]),
      ),
    );

  return {
    /** The room's path, with the settings to open it with. */
    address: `/rooms/${encodeURIComponent(room)}?kills=${encodeURIComponent(kills)}`,
    conditions$: conditionSliders(),

    /** Applies the switches to a match and shows how it is going, while subscribed. */
    follow: (match: OnlineMatch, view: View): Observable<unknown> =>
      merge(
        switches$.pipe(tap((switches) => Object.assign(match, switches))),
        view.showGhosts(ghostsOf(match)),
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
