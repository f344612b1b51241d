import { map, merge, type Observable } from 'rxjs';
import { isAlive } from '../../arena/rules/state';
import { TEAMS } from '../../arena/view/palette';
import { make } from '../../arena/view/widgets';
import { element } from '../../shared/dom';
import type { OnlineMatch } from '../rules/game';
import { resultOf } from '../rules/result';
import { HZ, type State } from '../rules/state';
import { fill, nameOf, nameTag, select } from './parts';

/** Lays the scores and a line of news over the arena. A spectator has no `seat`. */
export function showScores(match: OnlineMatch, seat?: number): Observable<unknown> {
  const cards$ = select(match, cardsOf).pipe(map((cards) => cards.map(drawCard)));
  const banner$ = select(match, (state) => [bannerOf(state, seat)]);
  return merge(
    fill(element('#scores', HTMLElement), cards$),
    fill(element('#banner', HTMLElement), banner$),
  );
}

function cardsOf({ players, members }: State) {
  return players.map((player) => {
    const member = members[player.seat];
    const isAbsent = !isAlive(player) || member?.isConnected === false;
    return { seat: player.seat, name: member?.name, score: player.score, isAbsent };
  });
}

function drawCard({
  seat,
  name,
  score,
  isAbsent,
}: ReturnType<typeof cardsOf>[number]): HTMLElement {
  const card = make('li', isAbsent ? 'absent' : '', nameTag(seat, name), make('b', '', `${score}`));
  card.style.color = TEAMS[seat]!.color;
  return card;
}

function bannerOf(state: State, seat?: number): string {
  if (state.phase === 'countdown') return `${Math.ceil(state.ticksLeft / HZ)}`;
  if (state.phase !== 'over') return '';
  const winner = resultOf(state)[0]!;
  return winner.seat === seat ? 'You win' : `${nameOf(winner.seat, winner.name)} wins`;
}
