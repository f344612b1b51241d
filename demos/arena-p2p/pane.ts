import { combineLatest, map, merge, mergeMap, type Observable, pairwise, startWith } from 'rxjs';
import { switchMap, tap, throttleTime, timer } from 'rxjs';
import type { TimeSource } from 'tickstream';
import type { PeerMatch, PeerStatus, SeatClaim } from 'tickstream/net';
import type { ArenaEvent, Input, State } from '../arena/rules/state';
import { TEAMS } from '../arena/view/palette';
import { element } from '../shared/dom';
import { createNews, explain, type Explanations, show } from '../shared/network';
import { drawGraph } from './graph';

export type ArenaPeer = PeerMatch<State, Input, ArenaEvent>;
export type Pane = ReturnType<typeof createPane>;

/** How long the news that a peer has come or gone stays over the stage. */
const NOTICE_MS = 4000;

const STATUSES: Record<PeerStatus, string> = {
  connecting: 'Connecting…',
  waiting: 'Waiting for a second player…',
  playing: '',
  interrupted: 'The other peer is silent. Waiting…',
  joining: 'Catching up…',
};

const FAULTS: Explanations = {
  timeout: 'Nobody answers. Two tabs need the server that "npm start" runs.',
  full: 'This table is full.',
  game: 'The host runs another version of the game. Reload both tabs.',
};

/** Adds one peer's part of the page: its arena, its graph and its readouts. */
export function createPane(player: 'you' | 'script') {
  const root = element('#pane', HTMLTemplateElement).content.cloneNode(true) as DocumentFragment;
  for (const part of root.querySelectorAll('[id]')) part.id = `${player}-${part.id}`;
  element('.panes', HTMLElement).append(root);

  const id = (part: string): string => `${player}-${part}`;
  const graph = element(`#${id('graph')}`, HTMLCanvasElement);
  const news = createNews(id('news'));
  news.tell(STATUSES.connecting);
  const nameOf = (seat: number): string =>
    `${seat ? 'Guest' : 'Host'}: ${TEAMS[seat]!.name}, played by ${player === 'you' ? 'you' : 'a script'}`;

  let hasLostHost = false;
  /** Says once why this peer is in a new match, which its seat there shows. */
  const explainNewMatch = ({ seat }: SeatClaim): string[] => {
    if (!hasLostHost) return [];
    hasLostHost = false;
    return [seat ? 'A new match has started.' : 'The host has left, so you host this table.'];
  };

  const newsOf = (match: ArenaPeer): Observable<string> => {
    const notice$ = merge(
      match.seat$.pipe(mergeMap(explainNewMatch)),
      comingsAndGoings(match),
    ).pipe(
      switchMap((notice) =>
        timer(NOTICE_MS).pipe(
          map(() => ''),
          startWith(notice),
        ),
      ),
      startWith(''),
    );
    return combineLatest([notice$, match.status$], (notice, status) =>
      `${notice} ${STATUSES[status]}`.trim(),
    );
  };

  return {
    isYours: player === 'you',
    canvas: element(`#${id('canvas')}`, HTMLCanvasElement),

    /** Shows how a match is going, while subscribed. */
    follow(match: ArenaPeer, time: TimeSource): Observable<unknown> {
      const stats$ = match.stats$.pipe(throttleTime(200));
      return merge(
        newsOf(match).pipe(tap(news.tell)),
        show(id('name'), match.seat$, ({ seat }) => nameOf(seat)),
        show(id('status'), match.status$, String),
        show(id('rollback'), drawGraph(time, graph, match.stats$), String),
        show(id('stalls'), stats$, ({ stalls }) => String(stalls)),
        show(id('ping'), stats$, ({ roundTrip }) => `${Math.round(roundTrip)} ms`),
        show(id('advantage'), stats$, ({ advantageTicks }) =>
          String(Math.round(advantageTicks * 10) / 10),
        ),
        show(id('confirmed'), stats$, ({ confirmedTick }) => String(confirmedTick)),
      );
    },

    noteHostLost(): void {
      hasLostHost = true;
      news.tell('The match has ended. Going back to the table…');
    },

    /** Says why the match has ended, and emits when the player wants another go. */
    askToRetry: (error: unknown): Observable<unknown> =>
      news.offerRetry(explain(error, FAULTS)).pipe(tap(() => news.tell(STATUSES.connecting))),
  };
}

/** A notice for each guest that a host loses its connection to, and for each that it gains. */
function comingsAndGoings(match: ArenaPeer): Observable<string> {
  return match.stats$.pipe(
    map(({ connected }) => connected.filter((seat) => seat !== 0)),
    pairwise(),
    mergeMap(([before, after]) => [
      ...before
        .filter((seat) => !after.includes(seat))
        .map((seat) => `${TEAMS[seat]!.name} has left.`),
      ...after
        .filter((seat) => !before.includes(seat))
        .map((seat) => `${TEAMS[seat]!.name} has joined.`),
    ]),
  );
}
