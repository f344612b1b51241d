import { distinctUntilChanged, fromEvent, map, merge, type Observable, startWith } from 'rxjs';

/** The page's first match for `selector`, which must exist and be a `type`. */
export function element<T extends Element>(selector: string, type: new () => T): T {
  const found = document.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`The page has no ${type.name} at "${selector}"`);
  return found;
}

/** An observer that shows each text in the `<output>` with this id. */
export function readout(id: string): (text: string) => void {
  const output = element(`#${id}`, HTMLOutputElement);
  return (text) => {
    if (output.value !== text) output.value = text;
  };
}

/**
 * What `read` finds in a form field: now, and at each change. After Back, the browser restores the
 * field's last value without firing `event`, so the field is read again when the page is shown.
 */
export function fieldValues<T>(field: HTMLElement, event: string, read: () => T): Observable<T> {
  return merge(fromEvent(field, event), fromEvent(window, 'pageshow')).pipe(
    startWith(null),
    map(read),
    distinctUntilChanged(),
  );
}
