// The rules, the view and the controls are the arena's. The driver is `rollback`: each peer runs the
// whole game, guesses the other's input, and runs those ticks again when the guess was wrong.
import { asyncScheduler, distinctUntilKeyChanged, EMPTY, finalize, map, merge } from 'rxjs';
import { type Observable, of, retry, Subject, switchMap, tap, timer } from 'rxjs';
import { createLoop } from 'tickstream';
import { engineClock, renderScene } from 'tickstream/babylon';
import { createOverlay } from 'tickstream/devtools';
import { NetError, type Peers, rollback, type Transport } from 'tickstream/net';
import { createNetwork } from 'tickstream/testing';
import { arena } from '../arena/rules/arena';
import { controls } from '../arena/view/controls';
import { createView } from '../arena/view/view';
import { withStage } from '../shared/stage';
import { autopilot } from './autopilot';
import { createPane, type Pane } from './pane';
import { createPanel, type Tuning } from './panel';
import { withSlips } from './slips';
import { sitAt } from './table';

/** How long a guest waits before it joins, so that its last match's goodbye has crossed the route. */
const GOODBYE_MS = 500;

const table = new URLSearchParams(location.search).get('table');
const panel = createPanel(table);

// The way between the peers, made as bad as the sliders say. A real game would leave it out.
const route = createNetwork({ scheduler: asyncScheduler }).route();
panel.conditions$.subscribe((conditions) => route.set(conditions));

if (table) {
  // In two tabs. The server only introduces them, and the first to come is the host.
  startPeer(createPane('you'), sitAt(table, panel.noteLink).pipe(map(degrade)));
} else {
  // Side by side. A host is given its guests' connections, and a guest a way to make one.
  const guest$ = new Subject<Transport>();
  startPeer(createPane('you'), of({ guest$ }));
  startPeer(createPane('script'), of({ host: route.to((far) => guest$.next(far)) }));
}

function startPeer(pane: Pane, peers$: Observable<Peers>): void {
  withStage((scene) => {
    // A peer that is ahead slows its loop, so each has its own.
    const loop = createLoop({ clock: engineClock(scene.getEngine()), hz: arena.hz });
    const view = createView(scene);
    const input$ = pane.isYours ? controls(loop, view) : autopilot(loop);

    const play = (peers: Peers, tuning: Tuning): Observable<unknown> => {
      const { game, slip } = withSlips(arena);
      // `rollback` stores a guest's token in the tab, so a reload takes the same seat.
      const match = rollback(game, { loop, peers, ...tuning, record: true });
      return merge(
        input$.pipe(match.run),
        match.seat$.pipe(
          distinctUntilKeyChanged('seat'),
          switchMap(({ seat }) => view.show(match, seat)),
        ),
        pane.follow(match, loop),
        // A repair takes no code of ours. The host is taken to be right, so only a guest slips.
        'host' in peers ? panel.corruptions(match).pipe(map(slip), tap(panel.showSlip)) : EMPTY,
        match.desync$.pipe(tap(panel.showRepair)),
        pane.isYours ? panel.offerReplay(match) : EMPTY,
        table ? panel.followLink(match) : EMPTY,
      ).pipe(finalize(() => match.dispose()));
    };

    // The options hold for a whole match, so each change starts another with the same peers.
    const playMatches = (peers: Peers): Observable<unknown> =>
      panel.tuning$.pipe(
        switchMap((tuning) =>
          timer('host' in peers ? GOODBYE_MS : 0).pipe(switchMap(() => play(peers, tuning))),
        ),
      );

    // A guest whose match has ended goes back to the table. If the host has only restarted, it is
    // still there. If it has left, the guest becomes the host.
    const recover = (error: unknown): Observable<unknown> => {
      const isHostLost = error instanceof NetError && error.fault === 'host-lost';
      if (!isHostLost) return pane.askToRetry(error);
      pane.noteHostLost();
      return timer(GOODBYE_MS);
    };

    peers$.pipe(switchMap(playMatches), retry({ delay: recover })).subscribe();
    if (pane.isYours) createOverlay(loop, { visible: false, button: true });
    renderScene(loop, scene);
    loop.start();
  }, pane.canvas);
}

/** Sends real connections along the route too. */
function degrade(peers: Peers): Peers {
  const spoil = map((transport: Transport) => route.degrade(transport));
  return 'host' in peers ? { host: peers.host.pipe(spoil) } : { guest$: peers.guest$.pipe(spoil) };
}
