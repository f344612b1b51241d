import { defer, finalize, type MonoTypeOperatorFunction, tap } from 'rxjs';
import { arena } from '../rules/arena';
import { isAlive, type Player } from '../rules/state';
import type { Moment } from './moments';
import { TEAMS } from './palette';
import { make } from './widgets';

/**
 * Lays the scores and a line of news over the canvas, for as long as it is subscribed. The scores
 * are read from the state, so a rewind or a correction takes a kill back with no code here.
 */
export function showHud(canvas: HTMLElement, seat?: number): MonoTypeOperatorFunction<Moment> {
  const nameOf = (player: Player): string =>
    player.seat === seat ? 'You' : `${TEAMS[player.seat]!.name}${player.isBot ? ' bot' : ''}`;

  const newsOf = ({ state, effects }: Moment): string => {
    const win = effects.find(({ event }) => event.type === 'win')?.event;
    if (win) return `${win.seat === seat ? 'You win' : `${TEAMS[win.seat]!.name} wins`} the round`;
    const me = state.players.find((player) => player.seat === seat);
    return me && !isAlive(me) ? `Back in ${Math.ceil(me.respawnIn / arena.hz)}` : '';
  };

  return (moment$) =>
    defer(() => {
      const cards = TEAMS.map(({ color }) => {
        const [name, score] = [make('span'), make('b')];
        const card = make('li', '', name, score);
        card.style.color = color;
        return { card, name, score };
      });
      const news = make('p');
      const hud = make('div', 'arena-hud', make('ul', '', ...cards.map(({ card }) => card)), news);
      canvas.after(hud);

      const show = (moment: Moment): void => {
        cards.forEach(({ card, name, score }, index) => {
          const player = moment.state.players.find((each) => each.seat === index);
          card.classList.toggle('absent', !player || !isAlive(player));
          setText(name, player ? nameOf(player) : TEAMS[index]!.name);
          setText(score, String(player?.score ?? '–'));
        });
        setText(news, newsOf(moment));
      };
      return moment$.pipe(
        tap(show),
        finalize(() => hud.remove()),
      );
    });
}

function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}
