// The lobby shows the state, and its controls only send commands. A player's own commands are
// predicted, so the page answers a click at once, with no code for that here.
import { fromEvent, map, merge, mergeMap, type Observable, tap } from 'rxjs';
import { make } from '../../arena/view/widgets';
import { element, readout } from '../../shared/dom';
import type { OnlineMatch } from '../rules/game';
import { MAP_NAMES, type MapName } from '../rules/maps';
import type { Member } from '../rules/state';
import { saveName } from '../saved-name';
import { fill, nameTag, reveal, select } from './parts';

const mapButton = (name: MapName): HTMLElement => element(`#map-${name}`, HTMLButtonElement);

/** Shows the lobby until the countdown. A spectator has no `seat`, and can only look. */
export function showLobby(match: OnlineMatch, seat?: number): Observable<unknown> {
  element('#choices', HTMLFieldSetElement).disabled = seat === undefined;
  const isOpen$ = select(match, ({ phase }) => phase === 'lobby');
  const goal$ = select(match, ({ killsToWin }) => [`First to ${killsToWin}`]);
  const rows$ = select(match, ({ members }) => members).pipe(map((members) => members.map(rowOf)));
  const markMap = (picked: MapName): void => {
    for (const name of MAP_NAMES) mapButton(name).ariaPressed = String(name === picked);
  };
  return merge(
    reveal(element('#lobby', HTMLElement), isOpen$),
    fill(element('#goal', HTMLElement), goal$),
    fill(element('#roster', HTMLElement), rows$),
    select(match, (state) => state.map).pipe(tap(markMap)),
    seat === undefined ? [] : sendChoices(match, seat),
  );
}

function sendChoices(match: OnlineMatch, seat: number): Observable<unknown> {
  const [name, ready] = [element('#name', HTMLInputElement), element('#ready', HTMLButtonElement)];
  const tell = readout('lobby-problem');
  const rename = (text: string) =>
    match.send('rename', text).pipe(tap(({ status }) => status === 'applied' && saveName(text)));

  const outcome$ = merge(
    fromEvent(name, 'change').pipe(mergeMap(() => rename(name.value))),
    fromEvent(ready, 'click').pipe(
      mergeMap(() => match.send('ready', ready.ariaPressed !== 'true')),
    ),
    ...MAP_NAMES.map((each) =>
      fromEvent(mapButton(each), 'click').pipe(mergeMap(() => match.send('pickMap', each))),
    ),
  );
  return merge(
    outcome$.pipe(tap((outcome) => tell(outcome.status === 'refused' ? outcome.reason : ''))),
    select(match, ({ members }) => members[seat]?.name).pipe(
      tap((own) => (name.value = own ?? '')),
    ),
    select(match, ({ members }) => members[seat]?.isReady).pipe(
      tap((isReady) => (ready.ariaPressed = String(isReady))),
    ),
  );
}

function rowOf(member: Member | null, seat: number): HTMLElement {
  const status = !member
    ? 'bot'
    : !member.isConnected
      ? 'away'
      : member.isReady
        ? 'ready'
        : 'choosing';
  return make('li', status, nameTag(seat, member?.name), make('small', '', member ? status : ''));
}
