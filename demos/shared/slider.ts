import { fromEvent, map, startWith, type Observable } from 'rxjs';
import { element } from './dom';

/**
 * The value of the range input with this id: now, and at each change. Its `<output for="id">`
 * shows the value with the input's `data-unit`.
 *
 * @param on - 'input' follows a drag; 'change' waits for its end.
 */
export function slider(id: string, on: 'input' | 'change' = 'input'): Observable<number> {
  const input = element(`#${id}`, HTMLInputElement);
  const output = element(`output[for="${id}"]`, HTMLOutputElement);
  const values = (event: string): Observable<number> =>
    fromEvent(input, event).pipe(
      startWith(null),
      map(() => input.valueAsNumber),
    );

  values('input').subscribe((value) => (output.value = `${value} ${input.dataset.unit ?? ''}`));
  // After a drag the arrow keys go back to the game.
  fromEvent(input, 'pointerup').subscribe(() => setTimeout(() => input.blur()));
  return values(on);
}
