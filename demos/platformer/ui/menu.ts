// The pause menu, in which each player rebinds their keys, or their pad's buttons.
import { defaultIfEmpty, fromEvent, merge, type Observable, Subject, switchMap, tap } from 'rxjs';
import type { BoundControl } from 'tickstream';
import { element } from '../../shared/dom';
import { type Controls, type Player, SEATS } from '../controls';
import type { Game } from '../game';
import { saveBindings } from './storage';

type Place = BoundControl<keyof Controls>;

const ACTIONS = ['move', 'jump', 'dash', 'attack', 'rewind'] as const;
const titleOf = ({ action, part }: Place): string => part ?? action;

/** The controls of the device that a player uses: the keyboard, or their pad. */
export function placesOf({ actions, pad }: Player): Place[] {
  return actions.controls.filter(
    ({ action, source }) =>
      ACTIONS.some((name) => name === action) && source === (pad === undefined ? 0 : 1),
  );
}

export function showMenu({ mode, players }: Game, labelOf: (control: string) => string): void {
  const note = element('#menu-note', HTMLElement);
  const choice$ = new Subject<[Player, Place]>();

  /** Waits for the next control, and puts it in that one place. Escape or Start cancels. */
  const rebind = ([player, place]: [Player, Place]): Observable<unknown> => {
    const wayOut = player.pad === undefined ? 'Esc' : 'Start';
    note.textContent = `Press a control for ${titleOf(place)}, or ${wayOut} to cancel.`;
    const accept = (control: string): boolean => !control.startsWith('Screen');
    return player.actions.nextControl({ for: place, accept, cancel: ['Escape', 'PadStart'] }).pipe(
      tap((control) => {
        player.actions.replace(place, control);
        saveBindings(player);
      }),
      defaultIfEmpty(null),
    );
  };

  const reset$ = fromEvent(element('#reset-keys', HTMLElement), 'click').pipe(
    tap(() => {
      for (const player of players.current) {
        for (const name of ACTIONS) player.actions.rebind(name, SEATS[player.seat]![name]);
        saveBindings(player);
      }
    }),
  );

  const row = (player: Player, place: Place): HTMLElement => {
    // The menu's own controls act only while the game stands still, so they clash with nothing.
    const clashes = player.actions
      .conflicts(place)
      .filter(({ action }) => !action.startsWith('menu'))
      .map(titleOf);
    const label = labelOf(place.control) + (clashes.length ? ` (also ${clashes.join(', ')})` : '');
    const button = create('button', label);
    button.id = `bind-${player.seat}-${place.part ?? place.action}`;
    button.classList.toggle('conflict', clashes.length > 0);
    button.onclick = () => {
      button.textContent = '…';
      choice$.next([player, place]);
    };
    return create('label', titleOf(place), button);
  };

  const render = (): void => {
    const focused = document.activeElement?.id ?? '';
    const lists = players.current.map((player) =>
      create(
        'div',
        create('h3', `Player ${player.seat + 1}`),
        ...placesOf(player).map((place) => row(player, place)),
      ),
    );
    element('#bindings', HTMLElement).replaceChildren(...lists);
    document.getElementById(focused)?.focus();
    note.textContent = 'Choose a control to change it.';
  };

  // Closing the menu unsubscribes, and that ends a wait for a control too.
  mode
    .during(['paused'], () => merge(players.current$, choice$.pipe(switchMap(rebind)), reset$))
    .subscribe(render);
  mode.subscribe((now) => (element('#menu', HTMLElement).hidden = now !== 'paused'));
}

function create(tag: string, ...children: (string | Node)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}
