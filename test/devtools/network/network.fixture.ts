import { animationFrames, interval, map } from 'rxjs';
import { createLoop } from 'tickstream';
import { connectWebSocket, predict } from 'tickstream/net';
import { networkView } from '../../../src/devtools/network';
import { styleSheet } from '../../../src/devtools/overlay/style';
import { watchKeys } from '../../../src/devtools/overlay/keys';
import { duel, idle } from '../../net/duel';

const loop = createLoop({ hz: duel.hz });
const view = networkView(loop);
const host = document.body.appendChild(document.createElement('div'));
const root = host.attachShadow({ mode: 'open' });
const sheet = new CSSStyleSheet();
sheet.replaceSync(view.styles);
root.adoptedStyleSheets = [styleSheet(), sheet];
root.appendChild(document.createElement('section')).append(view.element);
watchKeys(host, 'Backquote', () => {});
view.open();
interval(250).subscribe(() => view.refresh());
animationFrames().subscribe(() => view.draw());
loop.start();

const game = {
  statuses: [] as string[],
  keys: [] as string[],
  leave: () => {},
  join(url: string) {
    const match = predict(duel, { loop, server: connectWebSocket(url), token: null });
    match.status$.subscribe((status) => game.statuses.push(status));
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
