import { fromEvent, type Observable } from 'rxjs';
import { element, fieldValues } from './dom';

/** Whether the checkbox with this id is ticked: now, and at each change. */
export function checkbox(id: string): Observable<boolean> {
  const input = element(`#${id}`, HTMLInputElement);
  // After a click the space bar goes back to the game.
  fromEvent<MouseEvent>(input.labels?.[0] ?? input, 'click').subscribe(({ detail }) => {
    if (detail > 0) setTimeout(() => input.blur());
  });
  return fieldValues(input, 'change', () => input.checked);
}
