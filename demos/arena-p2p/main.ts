// The rules, the view and the controls are the arena's. The driver is `rollback`: each peer runs the
// whole game, guesses the other's input, and runs those ticks again when the guess was wrong.
import { asyncScheduler, EMPTY, finalize, map, merge, type Observable, of } from 'rxjs';
import { retry, Subject, switchMap, tap, timer } from 'rxjs';
import { backgroundClock, createLoop } from 'tickstream';
import { engineClock, renderScene } from 'tickstream/babylon';
import { meetPeers, type Peers, rollback, type Transport } from 'tickstream/net';
import { createNetwork } from 'tickstream/testing';
import { saveReplay } from '../arena/replay-files';
import { arena } from '../arena/rules/arena';
import { controls } from '../arena/view/controls';
import { createView } from '../arena/view/view';
import { withStage } from '../shared/stage';
import { autopilot } from './autopilot';
import { createPane, type Pane } from './pane';
import { createPanel, type Tuning } from './panel';
import { withSlips } from './slips';

/** How many milliseconds a restart waits, so that the last match's goodbye has crossed the route. */
const GOODBYE = 500;

const table = new URLSearchParams(location.search).get('table');
const panel = createPanel(table);

// The way between the peers, made as bad as the sliders say. A real game would leave it out.
const route = createNetwork({ scheduler: asyncScheduler }).route();
panel.conditions$.subscribe((conditions) => route.set(conditions));

if (table) {
  // In two tabs. The server only introduces them, and the first to come is the host.
  const peers$ = timer(GOODBYE).pipe(
    switchMap(() => meetPeers(`/peers/${encodeURIComponent(table)}`)),
    switchMap((meeting) => merge(of(degrade(meeting)), panel.followLink(meeting.via$))),
  );
  startPeer(createPane('you'), peers$);
} else {
  // Side by side. A host is given its guests' connections, and a guest a way to make one.
  const guest$ = new Subject<Transport>();
  startPeer(createPane('you'), of({ guest$ }));
  startPeer(createPane('script'), of({ host: route.to((far) => guest$.next(far)) }));
}

function startPeer(pane: Pane, peers$: Observable<Peers>): void {
  withStage((scene) => {
    // A peer that is ahead slows its loop, so each has its own. It must not stop in a hidden tab,
    // where the others would wait for it.
    const clock = backgroundClock(engineClock(scene.getEngine()));
    const loop = createLoop({ clock, hz: arena.hz });
    const view = createView(scene);
    const input$ = pane.isYours ? controls(loop, view) : autopilot(loop);

    const play = (peers: Peers, tuning: Tuning): Observable<unknown> => {
      const { game, slip } = withSlips(arena);
      const match = rollback(game, { loop, peers, ...tuning, record: true });
      return merge(
        input$.pipe(match.run),
        match.seat$.pipe(switchMap(({ seat }) => view.show(match, seat))),
        pane.follow(match, loop),
        // A repair takes no code of ours. The host is taken to be right, so only a guest slips.
        'host' in peers ? panel.corruptions(match).pipe(map(slip), tap(panel.showSlip)) : EMPTY,
        match.desync$.pipe(tap(panel.showRepair)),
        pane.isYours ? panel.saves(match).pipe(tap(() => saveReplay(match.replay()))) : EMPTY,
      ).pipe(finalize(() => match.dispose()));
    };

    panel.tuning$
      .pipe(
        switchMap((tuning) =>
          peers$.pipe(
            switchMap((peers) => play(peers, tuning)),
            retry({ delay: pane.askToRetry }),
          ),
        ),
      )
      .subscribe();
    renderScene(loop, scene);
    loop.start();
  }, pane.canvas);
}

/** Sends real connections along the route too. */
function degrade(peers: Peers): Peers {
  const spoil = map((transport: Transport) => route.degrade(transport));
  return 'host' in peers ? { host: peers.host.pipe(spoil) } : { guest$: peers.guest$.pipe(spoil) };
}
