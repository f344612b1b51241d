import { filter, finalize, fromEvent, map, merge, mergeMap, type Observable, tap } from 'rxjs';
import { make } from '../../arena/view/widgets';
import { element, readout } from '../../shared/dom';
import type { OnlineMatch } from '../rules/game';
import type { Line } from '../rules/state';
import { fill, nameTag, select } from './parts';

/** Shows the chat, and lets a player speak. A spectator has no `seat`, and only reads. */
export function showChat(match: OnlineMatch, seat?: number): Observable<unknown> {
  const log = element('#chat', HTMLElement);
  const rows$ = select(match, ({ chat }) => chat).pipe(map((lines) => lines.map(rowOf)));
  return merge(
    fill(log, rows$).pipe(tap(() => (log.scrollTop = log.scrollHeight))),
    seat === undefined ? [] : speak(match),
  );
}

const rowOf = ({ seat, name, text }: Line): HTMLElement =>
  make('p', '', nameTag(seat, name), ' ', make('bdi', '', text));

function speak(match: OnlineMatch): Observable<unknown> {
  const field = element('#line', HTMLInputElement);
  const tell = readout('chat-problem');
  field.disabled = false;

  // Enter takes the keys from the game, and gives them back with the line.
  const open$ = fromEvent<KeyboardEvent>(window, 'keydown').pipe(
    filter(({ key }) => key === 'Enter' && !document.querySelector(':focus:not(canvas)')),
    tap((event) => {
      event.preventDefault();
      field.focus();
    }),
  );
  const outcome$ = fromEvent(field.form!, 'submit').pipe(
    map((event) => {
      event.preventDefault();
      const text = field.value.trim();
      field.value = '';
      field.blur();
      return text;
    }),
    filter((text) => text !== ''),
    mergeMap((text) => match.send('say', text)),
    tap((outcome) => tell(outcome.status === 'refused' ? outcome.reason : '')),
  );
  return merge(open$, outcome$).pipe(finalize(() => (field.disabled = true)));
}
