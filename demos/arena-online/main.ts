// The rules, the view and the controls are the arena's. Only the driver differs: `predict`, where
// that demo has `simulate`. The other end is in server.ts.
import { asyncScheduler, defer, distinctUntilKeyChanged, finalize, map, merge } from 'rxjs';
import { type Observable, of, retry, switchMap, tap, timer } from 'rxjs';
import { createLoop } from 'tickstream';
import { engineClock, renderScene } from 'tickstream/babylon';
import { createOverlay } from 'tickstream/devtools';
import { connectWebSocket, NetError, predict } from 'tickstream/net';
import { createNetwork } from 'tickstream/testing';
import { arena } from '../arena/rules/arena';
import { entities } from '../arena/rules/bodies';
import { controls } from '../arena/view/controls';
import { createView } from '../arena/view/view';
import { withStage } from '../shared/stage';
import { createPanel } from './panel';

/** How long a player waits before asking a full room again. */
const FULL_ROOM_RETRY_MS = 2000;

const room = new URLSearchParams(location.search).get('room') || 'lobby';

withStage((scene) => {
  const loop = createLoop({ clock: engineClock(scene.getEngine()), hz: arena.hz });
  const view = createView(scene);
  const panel = createPanel(room);

  // A real WebSocket, made as bad as the sliders say. A real game would leave out the route.
  // The socket stays reliable: a lost message comes late, and holds up those behind it.
  const route = createNetwork({ scheduler: asyncScheduler }).route();
  panel.conditions$.subscribe((conditions) => route.set(conditions));
  const server = connectWebSocket(`/rooms/${encodeURIComponent(room)}`).pipe(
    map((transport) => route.degrade(transport)),
  );

  const play = (): Observable<unknown> => {
    // `predict` stores the seat's token in the tab, so a reload takes the same seat.
    const match = predict(arena, { loop, server });
    const truth$ = match.snapshot$.pipe(map(({ state }) => entities(state)));
    return merge(
      controls(loop, view).pipe(match.run),
      match.seat$.pipe(
        distinctUntilKeyChanged('seat'),
        switchMap(({ seat }) => view.show(match, seat)),
      ),
      panel.ghosts$.pipe(switchMap((on) => view.showGhosts(on ? truth$ : of([])))),
      panel.switches$.pipe(tap((switches) => Object.assign(match, switches))),
      panel.follow(match),
    ).pipe(finalize(() => match.dispose()));
  };

  // A refused client never comes back by itself, so to wait for a seat is to make a new client.
  const recover = (error: unknown): Observable<unknown> => {
    const isFull = error instanceof NetError && error.fault === 'full';
    if (!isFull) return panel.askToRejoin(error);
    panel.showFull();
    return timer(FULL_ROOM_RETRY_MS);
  };

  defer(play)
    .pipe(retry({ delay: recover }))
    .subscribe();
  createOverlay(loop, { visible: false, button: true });
  renderScene(loop, scene);
  loop.start();
});
