import { map } from 'rxjs';
import { createLoop } from 'tickstream';
import { createOverlay } from 'tickstream/devtools';
import { connectWebSocket, predict } from 'tickstream/net';
import { duel, idle } from '../../net/duel';

const loop = createLoop({ hz: duel.hz });
const overlay = createOverlay(loop);
loop.start();

const game = {
  overlay,
  roundTrip: 0,
  statuses: [] as string[],
  keys: [] as string[],
  leave: () => {},
  join(url: string) {
    const match = predict(duel, { loop, server: connectWebSocket(url), token: null });
    match.status$.subscribe((status) => game.statuses.push(status));
    match.serverTime.roundTrip$.subscribe((time) => (game.roundTrip = time));
    loop.tick$
      .pipe(
        map(() => idle),
        match.run,
      )
      .subscribe();
    game.leave = () => match.dispose();
  },
};
addEventListener('keydown', ({ code }) => game.keys.push(code));
Object.assign(window, { game });

export type Game = typeof game;
