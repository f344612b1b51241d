import { merge, type Observable, tap, throttleTime } from 'rxjs';
import type { TimeSource } from 'tickstream';
import type { PeerMatch, PeerStatus } from 'tickstream/net';
import type { ArenaEvent, Input, State } from '../arena/rules/state';
import { TEAMS } from '../arena/view/palette';
import { element } from '../shared/dom';
import { createNews, explain, type Explanations, show } from '../shared/network';
import { drawGraph } from './graph';

export type ArenaPeer = PeerMatch<State, Input, ArenaEvent>;
export type Pane = ReturnType<typeof createPane>;

const STATUSES: Record<PeerStatus, string> = {
  connecting: 'Connecting…',
  waiting: 'Waiting for a second player…',
  playing: '',
  interrupted: 'The other peer is silent. Waiting…',
  joining: 'Catching up…',
};

const FAULTS: Explanations = {
  'host-lost': 'The host has left or is out of reach, and the match ends with it.',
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

  return {
    isYours: player === 'you',
    canvas: element(`#${id('canvas')}`, HTMLCanvasElement),

    /** Shows how a match is going, while subscribed. */
    follow(match: ArenaPeer, time: TimeSource): Observable<unknown> {
      const stats$ = match.stats$.pipe(throttleTime(200));
      return merge(
        match.status$.pipe(tap((status) => news.tell(STATUSES[status]))),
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

    /** Says why the match has ended, and emits when the player wants another go. */
    askToRetry: (error: unknown): Observable<unknown> =>
      news.offerRetry(explain(error, FAULTS)).pipe(tap(() => news.tell(STATUSES.connecting))),
  };
}
