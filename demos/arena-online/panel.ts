import { combineLatest, defer, finalize, fromEvent, map, merge, type Observable } from 'rxjs';
import { scan, startWith, tap } from 'rxjs';
import { type Client, type ClientStatus, NetError, type NetFault } from 'tickstream/net';
import type { ArenaEvent, Input, State } from '../arena/rules/state';
import { TEAMS } from '../arena/view/palette';
import { checkbox } from '../shared/checkbox';
import { element, readout } from '../shared/dom';
import { slider } from '../shared/slider';

const STATUSES: Record<ClientStatus, string> = {
  connecting: 'Looking for the server…',
  playing: '',
  reconnecting: 'The connection is lost. Trying again…',
};

const FAULTS: Partial<Record<NetFault, string>> = {
  timeout: 'No server answers. This demo needs the one that "npm start" runs.',
  full: 'This room is full. Wait for a seat, or pick another room in the panel.',
  replaced: 'Another tab has taken over your seat.',
  game: 'The server runs another version of the game. Reload the page.',
};

/** The page's sliders, switches and readouts. */
export function createPanel(room: string) {
  const rejoin = element('#rejoin', HTMLButtonElement);
  const tell = readout('news');
  element('#room', HTMLInputElement).value = room;
  element('#second-tab', HTMLAnchorElement).search = `room=${encodeURIComponent(room)}`;

  return {
    conditions$: combineLatest({
      latency: slider('latency'),
      jitter: slider('jitter'),
      loss: slider('loss').pipe(map((percent) => percent / 100)),
    }),
    switches$: combineLatest({
      prediction: checkbox('prediction'),
      interpolation: checkbox('interpolation'),
      lagCompensation: checkbox('lag-compensation'),
    }),
    ghosts$: checkbox('ghosts'),

    /** Shows how a match is going, while subscribed. */
    follow: (match: Client<State, Input, ArenaEvent>): Observable<unknown> =>
      merge(
        match.status$.pipe(tap((status) => tell(STATUSES[status]))),
        show('seat', match.seat$, ({ seat }) => TEAMS[seat]!.name),
        show('round-trip', match.clock.roundTrip$, (time) => `${Math.round(time)} ms`),
        show('mispredictions', count(match.misprediction$), String),
        show('correction', match.misprediction$, ({ distance }) => `${distance.toFixed(2)} units`),
      ),

    /** Says why the match has ended, and emits when the player wants another go. */
    askToRejoin: (error: unknown): Observable<unknown> =>
      defer(() => {
        tell(explain(error));
        rejoin.hidden = false;
        return fromEvent(rejoin, 'click').pipe(finalize(() => (rejoin.hidden = true)));
      }),
  };
}

/** Keeps the latest value in a readout, and a dash there while there is none. */
function show<T>(
  id: string,
  value$: Observable<T>,
  format: (value: T) => string,
): Observable<string> {
  const write = readout(id);
  return value$.pipe(map(format), tap({ next: write, finalize: () => write('–') }));
}

function count(source: Observable<unknown>): Observable<number> {
  return source.pipe(
    scan((total) => total + 1, 0),
    startWith(0),
  );
}

function explain(error: unknown): string {
  if (!(error instanceof NetError)) return `The game has failed: ${String(error)}`;
  return FAULTS[error.fault] ?? `The match is over: ${error.message.replace('predict: ', '')}.`;
}
