// What the screens share. Names and chat come from other players, so they reach the page only as
// text nodes, through `append` and `textContent`, and never as HTML.
import { distinctUntilChanged, finalize, map, type Observable, tap } from 'rxjs';
import { TEAMS } from '../../arena/view/palette';
import { make } from '../../arena/view/widgets';
import type { OnlineMatch } from '../rules/game';
import type { State } from '../rules/state';

/** A member's name, or for none the name of the seat's bot. */
export const nameOf = (seat: number, name?: string | null): string =>
  name ?? `${TEAMS[seat]!.name} bot`;

/** A name in its seat's colour. `<bdi>` keeps a right-to-left name from turning its neighbours. */
export function nameTag(seat: number, name?: string | null): HTMLElement {
  const tag = make('bdi', 'name', nameOf(seat, name));
  tag.style.color = TEAMS[seat]!.color;
  return tag;
}

/** A part of the state, whenever that part changes. */
export function select<T>(match: OnlineMatch, pick: (state: State) => T): Observable<T> {
  return match.state$.pipe(
    map(({ current }) => pick(current)),
    distinctUntilChanged((a, b) => JSON.stringify(a) === JSON.stringify(b)),
  );
}

/** Keeps the latest children in an element, and none once unsubscribed. */
export function fill(
  parent: HTMLElement,
  children$: Observable<(Node | string)[]>,
): Observable<unknown> {
  return children$.pipe(
    tap((children) => parent.replaceChildren(...children)),
    finalize(() => parent.replaceChildren()),
  );
}

/** Shows an element while the latest value is true, and hides it once unsubscribed. */
export function reveal(element: HTMLElement, isShown$: Observable<boolean>): Observable<unknown> {
  return isShown$.pipe(
    tap((isShown) => (element.hidden = !isShown)),
    finalize(() => (element.hidden = true)),
  );
}
