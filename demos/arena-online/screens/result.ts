import { finalize, fromEvent, type Observable, take } from 'rxjs';
import { make } from '../../arena/view/widgets';
import { element } from '../../shared/dom';
import type { Result } from '../rules/result';
import { nameTag } from './parts';

/** Shows the standings, and emits once when the player wants another match. */
export function showResult(result: Result): Observable<unknown> {
  const { seat, name } = result[0]!;
  element('#winner', HTMLElement).replaceChildren(nameTag(seat, name), ' wins');
  element('#standings', HTMLElement).replaceChildren(...result.map(rowOf));

  const screen = element('#result', HTMLElement);
  screen.hidden = false;
  return fromEvent(element('#again', HTMLButtonElement), 'click').pipe(
    take(1),
    finalize(() => (screen.hidden = true)),
  );
}

function rowOf({ seat, name, kills, deaths }: Result[number]): HTMLElement {
  const cells = [nameTag(seat, name), `${kills}`, `${deaths}`];
  return make('tr', '', ...cells.map((cell) => make('td', '', cell)));
}
