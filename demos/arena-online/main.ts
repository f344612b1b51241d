// The rules, the view and the controls are the arena's. Only the driver differs: `predict`, where
// that demo has `simulate`. The other end is in server.ts.
import { asyncScheduler, defer, finalize, map, merge, type Observable, of, retry } from 'rxjs';
import { switchMap, tap } from 'rxjs';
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

const room = new URLSearchParams(location.search).get('room') || 'lobby';
/** Where the seat's token is kept. `sessionStorage` outlasts a reload, and each tab has its own. */
const tokenKey = `arena-online/${room}`;

withStage((scene) => {
  const loop = createLoop({ clock: engineClock(scene.getEngine()), hz: arena.hz });
  const view = createView(scene);
  const panel = createPanel(room);

  // A real WebSocket, made as bad as the sliders say. A real game would leave out the route.
  const route = createNetwork({ scheduler: asyncScheduler }).route();
  panel.conditions$.subscribe((conditions) => route.set(conditions));
  const server = connectWebSocket(`/rooms/${encodeURIComponent(room)}`).pipe(
    map((transport) => route.degrade(transport)),
  );

  const play = (): Observable<unknown> => {
    const match = predict(arena, { loop, server, token: sessionStorage.getItem(tokenKey) });
    const truth$ = match.snapshot$.pipe(map(({ state }) => entities(state)));
    return merge(
      controls(loop, view).pipe(match.run),
      match.seat$.pipe(
        tap((claim) => sessionStorage.setItem(tokenKey, claim.token)),
        switchMap(({ seat }) => view.show(match, seat)),
      ),
      panel.ghosts$.pipe(switchMap((on) => view.showGhosts(on ? truth$ : of([])))),
      panel.switches$.pipe(tap((switches) => Object.assign(match, switches))),
      panel.follow(match),
    ).pipe(finalize(() => match.dispose()));
  };

  // A seat that has been given up is no matter: there may be another. Anything else is explained.
  const recover = (error: unknown): Observable<unknown> => {
    const fault = error instanceof NetError ? error.fault : undefined;
    if (fault === 'replaced') sessionStorage.removeItem(tokenKey);
    return fault === 'token' ? of('at once') : panel.askToRejoin(error);
  };

  defer(play)
    .pipe(retry({ delay: recover }))
    .subscribe();
  createOverlay(loop, { visible: false, button: true });
  renderScene(loop, scene);
  loop.start();
});
