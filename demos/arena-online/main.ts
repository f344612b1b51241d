// A visit to a room: play, or watch while the room is full; then see the result, and go again. The
// game is in rules/game.ts, and the other end in server.ts.
import { asyncScheduler, catchError, defer, distinctUntilKeyChanged, finalize } from 'rxjs';
import { ignoreElements, map, merge, type Observable, repeat, retry } from 'rxjs';
import { switchMap, take, takeUntil, tap, throwError, timer } from 'rxjs';
import { createLoop } from 'tickstream';
import { engineClock, renderScene } from 'tickstream/babylon';
import { createOverlay } from 'tickstream/devtools';
import { connectWebSocket, NetError, predict } from 'tickstream/net';
import { createNetwork } from 'tickstream/testing';
import { controls } from '../arena/view/controls';
import { withStage } from '../shared/stage';
import { withKillCam } from './kill-cam';
import { createPanel } from './panel';
import { game, type OnlineMatch } from './rules/game';
import type { Result } from './rules/result';
import { savedProfile } from './saved-name';
import { showChat } from './screens/chat';
import { showLobby } from './screens/lobby';
import { showResult } from './screens/result';
import { showScores } from './screens/scores';
import { createView } from './view/view';
import { freeSeats, watch } from './watch';

/** How long a visitor waits before asking again, when even the spectators' places are taken. */
const FULL_ROOM_RETRY_MS = 2000;

const isFull = (error: unknown): boolean => error instanceof NetError && error.fault === 'full';

withStage((scene) => {
  const loop = createLoop({ clock: engineClock(scene.getEngine()), hz: game.hz });
  const view = createView(scene);
  const panel = createPanel();

  // A real WebSocket, made as bad as the sliders say. A real game would leave out the route.
  // The socket stays reliable: a lost message comes late, and holds up those behind it.
  const route = createNetwork({ scheduler: asyncScheduler }).route();
  panel.conditions$.subscribe((conditions) => route.set(conditions));
  const server = connectWebSocket(panel.address).pipe(map((transport) => route.degrade(transport)));

  const screens = (match: OnlineMatch, seat?: number): Observable<unknown> =>
    merge(showLobby(match, seat), showChat(match, seat), showScores(match, seat));

  /** Runs `part` until the match has a result, and emits that result. */
  const untilResult = (match: OnlineMatch, part: Observable<unknown>): Observable<unknown> => {
    const map$ = match.state$.pipe(tap(({ current }) => view.showMap(current.map)));
    const running$ = merge(part, map$, panel.follow(match, view)).pipe(ignoreElements());
    return merge(running$, match.result$).pipe(
      take(1),
      finalize(() => match.dispose()),
    );
  };

  // `predict` stores the seat's token in the tab, so a reload takes the same seat.
  const play$ = defer(() => {
    const match = predict(game, { loop, server, profile: savedProfile() });
    const seated$ = match.seat$.pipe(
      distinctUntilKeyChanged('seat'),
      switchMap(({ seat }) =>
        merge(view.show(withKillCam(loop, match, seat), seat), screens(match, seat)),
      ),
    );
    return untilResult(match, merge(controls(loop, view).pipe(match.run), seated$));
  });

  const spectate$ = defer(() => {
    const match = predict(game, { loop, server, spectate: true });
    return untilResult(match, merge(watch(match, view), screens(match))).pipe(
      takeUntil(freeSeats(match)),
    );
  });

  // A refused client never comes back by itself, so each new try makes a new client.
  const recover = (error: unknown): Observable<unknown> => {
    if (!isFull(error)) return panel.askToRejoin(error);
    panel.showFull();
    return timer(FULL_ROOM_RETRY_MS);
  };

  play$
    .pipe(
      catchError((error) => (isFull(error) ? spectate$ : throwError(() => error))),
      switchMap((result) => showResult(result as Result)),
      retry({ delay: recover }),
      repeat(),
    )
    .subscribe();
  createOverlay(loop, { visible: false, button: true });
  renderScene(loop, scene);
  loop.start();
});
