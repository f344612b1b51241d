// Keeps each seat's bindings from one visit to the next.
import { NEVER } from 'rxjs';
import { createActions, type Loop } from 'tickstream';
import { type Player, SEATS } from '../controls';

const keyOf = (seat: number): string => `tickstream platformer bindings ${seat}`;

/** A seat whose text is damaged, or cannot be read, starts with its defaults. */
export function loadBindings(loop: Loop): (string | null)[] {
  return SEATS.map((defaults, seat) => {
    try {
      const saved = localStorage.getItem(keyOf(seat));
      createActions(loop, defaults, { saved, input: NEVER }).dispose();
      return saved;
    } catch (error) {
      console.warn(`Player ${seat + 1} starts with the default controls.`, error);
      return null;
    }
  });
}

export function saveBindings({ seat, actions }: Player): void {
  try {
    localStorage.setItem(keyOf(seat), actions.save());
  } catch (error) {
    console.warn('The controls last only until the page is closed.', error);
  }
}
