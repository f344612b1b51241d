import { delay, fromEvent, merge, takeUntil, tap, type Observable } from 'rxjs';
import type { Timeline } from 'tickstream';
import { element, fieldValues } from './dom';

/**
 * The value of the range input with this id: now, and at each change. Its `<output for="id">`
 * shows the value with the input's `data-unit`.
 *
 * @param on - 'input' follows a drag; 'change' waits for its end.
 */
export function slider(id: string, on: 'input' | 'change' = 'input'): Observable<number> {
  const { input, showValue, release$ } = findSlider(id);
  const read = (): number => input.valueAsNumber;
  fieldValues(input, 'input', read).subscribe(showValue);
  release$.subscribe(() => input.blur());
  return fieldValues(input, on, read);
}

/**
 * Ties the range input with this id to a timeline's scale, until the timeline is disposed. The
 * slider shows the scale that is in force, also when the overlay has set it.
 */
export function scaleSlider(id: string, timeline: Timeline): void {
  const { input, showValue, release$ } = findSlider(id);
  const showScale = (): void => {
    // The knob stops at the ends of its range and snaps to its steps, but the text is exact.
    if (input.valueAsNumber !== timeline.scale) input.valueAsNumber = timeline.scale;
    showValue(timeline.scale);
  };

  showScale();
  merge(
    fromEvent(input, 'input').pipe(tap(() => (timeline.scale = input.valueAsNumber))),
    release$.pipe(tap(() => input.blur())),
    timeline.frames({ name: 'scale slider' }), // Frames go on through a pause.
  )
    .pipe(takeUntil(timeline.disposed$))
    .subscribe(showScale);
}

function findSlider(id: string) {
  const input = element(`#${id}`, HTMLInputElement);
  const output = element(`output[for="${id}"]`, HTMLOutputElement);
  return {
    input,
    showValue: (value: number): void => {
      const text = `${value} ${input.dataset.unit ?? ''}`;
      if (output.value !== text) output.value = text;
    },
    /** The end of a drag, when the arrow keys should go back to the game. */
    release$: fromEvent(input, 'pointerup').pipe(delay(0)),
  };
}
